package dev.drover.jobtracker.web.page;

import dev.drover.jobtracker.web.query.Window;
import dev.drover.protocol.http.Request;
import dev.drover.protocol.naming.Units;

/** The foot of a long table. A link is empty where there is nothing more. */
record Pager(String position, String previous, String next) {
  static Pager of(Request request, int total, String noun) {
    Window window = Window.from(request);
    int end = Math.min(total, window.offset() + window.limit());
    boolean whole = window.offset() >= end || (window.offset() == 0 && end == total);
    String part = Units.count(window.offset() + 1L) + "–" + Units.count(end) + " of ";
    return new Pager(
        (whole ? "" : part) + Units.count(total, noun),
        window.offset() == 0
            ? ""
            : link(request, Math.min(total, window.offset()) - window.limit()),
        end == total ? "" : link(request, end));
  }

  private static String link(Request request, int offset) {
    return request.with("offset", offset <= 0 ? "" : Integer.toString(offset)).link();
  }
}
