// Gives Qt's meta-object compiler a source to go with the header.
#include "ui/model/view_task.h"
