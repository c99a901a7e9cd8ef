package dev.drover.protocol.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** A whole response, with the headers that keep browsers from misusing it. */
public final class Response {
  private static final String CONTENT_POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
          + "connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'";

  private final FullHttpResponse message;

  private Response(String contentType, byte[] body) {
    message =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1, HttpResponseStatus.OK, Unpooled.wrappedBuffer(body));
    message
        .headers()
        .set(HttpHeaderNames.CONTENT_TYPE, contentType)
        .setInt(HttpHeaderNames.CONTENT_LENGTH, body.length)
        .set(HttpHeaderNames.CACHE_CONTROL, "no-store")
        .set(HttpHeaderNames.CONTENT_SECURITY_POLICY, CONTENT_POLICY)
        .set("x-content-type-options", "nosniff")
        .set("referrer-policy", "no-referrer")
        .set("cross-origin-resource-policy", "same-origin");
  }

  public static Response of(String contentType, byte[] body) {
    return new Response(contentType, body);
  }

  public static Response html(String page) {
    return of("text/html; charset=utf-8", page.getBytes(UTF_8));
  }

  public static Response json(String json) {
    return of("application/json", (json + "\n").getBytes(UTF_8));
  }

  public static Response text(String line) {
    return of("text/plain; charset=utf-8", (line + "\n").getBytes(UTF_8));
  }

  public static Response metrics(PrometheusRegistry metrics) {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try {
      PrometheusTextFormatWriter.create().write(text, metrics.scrape());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return of(PrometheusTextFormatWriter.CONTENT_TYPE, text.toByteArray());
  }

  public static Response redirect(String path) {
    return text("See " + path)
        .status(HttpResponseStatus.SEE_OTHER)
        .header(HttpHeaderNames.LOCATION, path);
  }

  public Response status(HttpResponseStatus status) {
    message.setStatus(status);
    return this;
  }

  public Response header(CharSequence name, String value) {
    message.headers().set(name, value);
    return this;
  }

  FullHttpResponse message() {
    return message;
  }
}
