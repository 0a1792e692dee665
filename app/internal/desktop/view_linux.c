//go:build desktop

#include <gtk/gtk.h>
#include <webkit2/webkit2.h>

#include "_cgo_export.h"
#include "view_linux.h"

static uintptr_t owner;
static WebKitWebView *web_view;
static GtkWidget *menu_bar;
static GtkCssProvider *style;

static gboolean run_job(gpointer job) {
  viewRun((uintptr_t)job);
  return G_SOURCE_REMOVE;
}

void view_later(uintptr_t job) { g_idle_add_full(G_PRIORITY_DEFAULT, run_job, (gpointer)job, NULL); }

static void find_widgets(GtkWidget *widget, gpointer unused) {
  if (WEBKIT_IS_WEB_VIEW(widget)) {
    web_view = WEBKIT_WEB_VIEW(widget);
  } else if (GTK_IS_MENU_BAR(widget)) {
    menu_bar = widget;
  } else if (GTK_IS_CONTAINER(widget)) {
    gtk_container_foreach(GTK_CONTAINER(widget), find_widgets, NULL);
  }
}

// GTK would give a key to the menus first, and a terminal would never see Ctrl+C. WebKit sends a
// key round again if the page leaves it unused, and only then do the menus get it.
static gboolean page_first(GtkWindow *window, GdkEventKey *key, gpointer unused) {
  if (!gtk_window_propagate_key_event(window, key)) gtk_window_activate_key(window, key);
  return TRUE;
}

static gboolean hovering;

static gboolean drag_moved(GtkWidget *box, GdkDragContext *drag, gint x, gint y, guint time, gpointer unused) {
  if (!hovering) viewDragging(owner, hovering = TRUE);
  return TRUE;
}

static void drag_left(GtkWidget *box, GdkDragContext *drag, guint time, gpointer unused) {
  viewDragging(owner, hovering = FALSE);
}

static void give_uris(gchar **uris) {
  if (uris == NULL) return;
  g_autofree gchar *lines = g_strjoinv("\n", uris);
  viewFiles(owner, lines);
}

static void dropped(GtkWidget *box, GdkDragContext *drag, gint x, gint y, GtkSelectionData *data, guint info,
                    guint time, gpointer unused) {
  g_auto(GStrv) uris = gtk_selection_data_get_uris(data);
  give_uris(uris);
}

// A size that was remembered on a larger screen must not put the window's edges out of reach.
static void fit_screen(GtkWindow *window) {
  GdkWindow *shown = gtk_widget_get_window(GTK_WIDGET(window));
  GdkMonitor *monitor = shown ? gdk_display_get_monitor_at_window(gdk_window_get_display(shown), shown) : NULL;
  if (monitor == NULL) return;
  GdkRectangle room;
  gint width, height;
  gdk_monitor_get_workarea(monitor, &room);
  gtk_window_get_size(window, &width, &height);
  if (width <= room.width && height <= room.height) return;
  width = MIN(width, room.width);
  height = MIN(height, room.height);
  gtk_window_resize(window, width, height);
  gtk_window_move(window, room.x + (room.width - width) / 2, room.y + (room.height - height) / 2);
}

// GTK's X input method, its default for Japanese, Chinese and Korean, gives the view an X window of
// its own. WebKit repaints that only when it composites.
static void suit_input_method(void) {
  g_autoptr(GtkIMContext) input = gtk_im_multicontext_new();
  g_autofree gchar *typed = NULL;
  // Asking for the text makes it choose its module.
  gtk_im_context_get_preedit_string(input, &typed, NULL, NULL);
  if (g_strcmp0(gtk_im_multicontext_get_context_id(GTK_IM_MULTICONTEXT(input)), "xim") != 0) return;
  webkit_settings_set_hardware_acceleration_policy(webkit_web_view_get_settings(web_view),
                                                   WEBKIT_HARDWARE_ACCELERATION_POLICY_ALWAYS);
}

void view_adopt(uintptr_t view) {
  owner = view;
  g_autoptr(GList) windows = gtk_window_list_toplevels();
  g_list_foreach(windows, (GFunc)find_widgets, NULL);

  GtkWidget *window = gtk_widget_get_toplevel(GTK_WIDGET(web_view));
  fit_screen(GTK_WINDOW(window));
  suit_input_method();
  g_signal_connect(window, "key-press-event", G_CALLBACK(page_first), NULL);

  GtkWidget *box = gtk_widget_get_parent(GTK_WIDGET(web_view));
  gtk_drag_dest_set(box, GTK_DEST_DEFAULT_MOTION | GTK_DEST_DEFAULT_DROP, NULL, 0, GDK_ACTION_COPY);
  gtk_drag_dest_add_uri_targets(box);
  g_signal_connect(box, "drag-motion", G_CALLBACK(drag_moved), NULL);
  g_signal_connect(box, "drag-leave", G_CALLBACK(drag_left), NULL);
  g_signal_connect(box, "drag-data-received", G_CALLBACK(dropped), NULL);

  style = gtk_css_provider_new();
  gtk_widget_set_name(menu_bar, "menus");
  gtk_style_context_add_provider_for_screen(gtk_widget_get_screen(window), GTK_STYLE_PROVIDER(style),
                                            GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}

void view_zoom(double factor) { webkit_web_view_set_zoom_level(web_view, factor); }

void view_edit(const char *command) { webkit_web_view_execute_editing_command(web_view, command); }

void view_style(const char *css) { gtk_css_provider_load_from_data(style, css, -1, NULL); }

static void relabel(GtkWidget *item, gpointer pair) {
  const char **labels = pair;
  // Asking a separator for its label would give it one.
  if (GTK_IS_SEPARATOR_MENU_ITEM(item)) return;
  if (g_strcmp0(gtk_menu_item_get_label(GTK_MENU_ITEM(item)), labels[0]) == 0) {
    gtk_menu_item_set_label(GTK_MENU_ITEM(item), labels[1]);
  }
  GtkWidget *below = gtk_menu_item_get_submenu(GTK_MENU_ITEM(item));
  if (below != NULL) gtk_container_foreach(GTK_CONTAINER(below), relabel, pair);
}

void view_relabel(const char *before, const char *after) {
  const char *labels[] = {before, after};
  gtk_container_foreach(GTK_CONTAINER(menu_bar), relabel, labels);
}

static void pasted_image(GtkClipboard *clipboard, GdkPixbuf *image, gpointer unused) {
  g_autofree gchar *png = NULL;
  gsize size;
  if (image != NULL && gdk_pixbuf_save_to_buffer(image, &png, &size, "png", NULL, NULL)) viewImage(owner, png, size);
}

static void pasted_uris(GtkClipboard *clipboard, gchar **uris, gpointer unused) {
  if (uris != NULL && uris[0] != NULL && g_str_has_prefix(uris[0], "file:")) {
    give_uris(uris);
  } else {
    gtk_clipboard_request_image(clipboard, pasted_image, NULL);
  }
}

void view_paste_files(void) { gtk_clipboard_request_uris(gtk_clipboard_get(GDK_SELECTION_CLIPBOARD), pasted_uris, NULL); }
