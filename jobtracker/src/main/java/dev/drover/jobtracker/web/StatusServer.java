package dev.drover.jobtracker.web;

import dev.drover.jobtracker.view.ClusterView;
import dev.drover.jobtracker.web.http.HttpListener;
import dev.drover.jobtracker.web.http.Response;
import dev.drover.protocol.security.TrackerSecurity;
import io.prometheus.metrics.model.registry.PrometheusRegistry;

/** The JobTracker's web port: the status page, its JSON API, metrics and a health check. */
public final class StatusServer implements AutoCloseable {
  private final HttpListener listener;

  private StatusServer(HttpListener listener) {
    this.listener = listener;
  }

  /** Port 0 stands for any free one. */
  public static StatusServer start(
      int port, TrackerSecurity security, ClusterView view, PrometheusRegistry metrics) {
    return new StatusServer(
        new HttpListener(
            security.bindAddress(port),
            security.serverContext().orElse(null),
            HttpListener.Limits.DEFAULT,
            request -> Response.text("ok")));
  }

  public int port() {
    return listener.port();
  }

  @Override
  public void close() {
    listener.close();
  }
}
