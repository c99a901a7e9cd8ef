package dev.drover.jobtracker.web.page;

import dev.drover.protocol.http.Request;

/** One of a set of links, such as tabs or filters. */
record Link(String label, String target, boolean current) {
  static Link among(String label, String target, String currentLabel) {
    return new Link(label, target, label.equals(currentLabel));
  }

  /** Sets a parameter, or with "" removes it, and goes back to the start of the list. */
  static Link choosing(String label, Request request, String parameter, String value) {
    return new Link(
        label,
        request.with("offset", "").with(parameter, value).link(),
        request.text(parameter).equalsIgnoreCase(value));
  }
}
