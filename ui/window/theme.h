#pragma once

namespace vergence {

enum class Theme { System, Light, Dark };

/// Applies the theme to the whole application and remembers it.
void set_theme(Theme theme);
Theme remembered_theme();

}  // namespace vergence
