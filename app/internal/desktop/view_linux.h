// What Wails does not offer of GTK and WebKitGTK. Only view_later may be called off GTK's thread.

#include <stdint.h>

void view_later(uintptr_t job);
void view_adopt(uintptr_t view);
void view_zoom(double factor);
void view_edit(const char *command);
void view_relabel(const char *before, const char *after);
void view_style(const char *css);
void view_paste_files(void);
