// Another program on the desktop. It prints a line once it is ready.
//
//   neighbour window URI...   shows a window from which the files can be dragged
//   neighbour image FILE      puts a picture on the clipboard, as a screenshot tool does
//   neighbour files URI...    puts files on the clipboard, as a file manager does
//   neighbour close ID        asks a window to close, as a window manager does

#include <gdk/gdkx.h>
#include <gtk/gtk.h>

static gboolean ready(void) {
  gdk_display_sync(gdk_display_get_default());
  g_print("ready\n");
  return FALSE;
}

static void give_drag(GtkWidget *window, GdkDragContext *drag, GtkSelectionData *data, guint info, guint time,
                      gpointer uris) {
  gtk_selection_data_set_uris(data, uris);
}

static void give_copy(GtkClipboard *clipboard, GtkSelectionData *data, guint info, gpointer uris) {
  if (!gtk_selection_data_set_uris(data, uris)) {
    gtk_selection_data_set_text(data, g_filename_from_uri(*(char **)uris, NULL, NULL), -1);
  }
}

static void show_window(char **uris) {
  GtkWidget *window = gtk_window_new(GTK_WINDOW_TOPLEVEL);
  gtk_window_set_title(GTK_WINDOW(window), "Neighbour");
  gtk_window_set_default_size(GTK_WINDOW(window), 60, 40);
  gtk_window_move(GTK_WINDOW(window), 0, 0);
  gtk_drag_source_set(window, GDK_BUTTON1_MASK, NULL, 0, GDK_ACTION_COPY);
  gtk_drag_source_add_uri_targets(window);
  g_signal_connect(window, "drag-data-get", G_CALLBACK(give_drag), uris);
  g_signal_connect(window, "map-event", G_CALLBACK(ready), NULL);
  gtk_widget_show(window);
}

static void ask_to_close(Window window) {
  Display *display = gdk_x11_get_default_xdisplay();
  XEvent event = {.xclient = {.type = ClientMessage, .window = window, .format = 32}};
  event.xclient.message_type = XInternAtom(display, "WM_PROTOCOLS", False);
  event.xclient.data.l[0] = XInternAtom(display, "WM_DELETE_WINDOW", False);
  XSendEvent(display, window, False, NoEventMask, &event);
}

int main(int argc, char **argv) {
  gtk_init(NULL, NULL);
  GtkClipboard *clipboard = gtk_clipboard_get(GDK_SELECTION_CLIPBOARD);
  if (g_str_equal(argv[1], "window")) {
    show_window(argv + 2);
  } else {
    if (g_str_equal(argv[1], "image")) {
      gtk_clipboard_set_image(clipboard, gdk_pixbuf_new_from_file(argv[2], NULL));
    } else if (g_str_equal(argv[1], "files")) {
      GtkTargetEntry targets[] = {{"text/uri-list"}, {"UTF8_STRING"}, {"text/plain;charset=utf-8"}};
      gtk_clipboard_set_with_data(clipboard, targets, G_N_ELEMENTS(targets), give_copy, NULL, argv + 2);
    } else {
      ask_to_close(strtoul(argv[2], NULL, 10));
    }
    ready();
  }
  gtk_main();
}
