package dev.drover.protocol.http;

import io.netty.handler.codec.http.HttpResponseStatus;

/** Ends a request with an error status. The message is meant for the visitor. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;

  public Refusal(HttpResponseStatus status, String message) {
    super(message, null, false, false);
    this.status = status.code();
  }

  public static Refusal badRequest(String message) {
    return new Refusal(HttpResponseStatus.BAD_REQUEST, message);
  }

  public static Refusal forbidden(String message) {
    return new Refusal(HttpResponseStatus.FORBIDDEN, message);
  }

  public static Refusal notFound(String message) {
    return new Refusal(HttpResponseStatus.NOT_FOUND, message);
  }

  public HttpResponseStatus status() {
    return HttpResponseStatus.valueOf(status);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
