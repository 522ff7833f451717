#pragma once

#include <QPoint>
#include <QString>

#include "app/export/exports.h"
#include "app/pipeline/pipeline.h"

namespace vergence {

class InputLayers;
struct Layer;
struct Presentation;
struct ViewSettings;

/// What an input must have for a view to be of use.
enum class ViewNeed { Nothing, Truth, Frames };

/// One row of the table of views. Views are compared by their addresses.
struct View {
  const char* name;  ///< The name that --view and projects use.
  const char* title;
  const char* tab = title;  ///< Views that share it are one tab of the window.
  ViewNeed need = ViewNeed::Nothing;
  /// Makes the view's picture, on the renderer's thread. It returns null if the result lacks what it needs.
  std::shared_ptr<const Layer> (*render)(const Presentation&, InputLayers&) = nullptr;
  /// The text that stands in for the picture when `render` returns null.
  const char* placeholder = "";
  /// Replaces the status bar's usual line about a pixel of the left image, unless it returns nothing.
  QString (*describe_pixel)(const Presentation&, QPoint) = nullptr;
  /// What the matcher has to compute for this view, beside the disparity.
  Extras extras{};
  /// Adds what it needs only with some display settings.
  void (*add_extras)(const ViewSettings&, Extras&) = nullptr;
  /// Hands its feature's settings to the exports that only this view computes.
  void (*add_export_style)(const ViewSettings&, ExportContent&) = nullptr;
  /// Picks out the parameters that the panel shows only with this view.
  bool (Parameter::*own_parameters)() const = nullptr;
  /// The file that holds what this view shows, if that is not the disparity.
  const ExportKind* export_kind = nullptr;
  bool can_show_stage = false;  ///< Whether it can show the map as it was after an earlier stage.
  bool allows_preview = true;   ///< Whether a drag may show a result of reduced size.
  bool has_own_page = false;    ///< Whether its feature shows a page in place of the grid of panes.
  bool shows_image = true;      ///< Whether it shows pixels, and so has a zoom in percent.
};

using ViewList = std::vector<const View*>;

// The views of the matcher's own results. Features define the others.
extern const View kDisparityView;
extern const View kOutliersView;
extern const View kErrorView;
extern const View kConfidenceView;
extern const View kMarginView;
extern const View kDepthView;
extern const View kInputView;
extern const View kTruthView;

/// The `render` of the Disparity view, which views with a page of their own build on.
std::shared_ptr<const Layer> render_disparity_view(const Presentation& shown, InputLayers& input);

/// The view of that name, or null if there is none.
const View* find_view(const ViewList& views, std::string_view name);

}  // namespace vergence
