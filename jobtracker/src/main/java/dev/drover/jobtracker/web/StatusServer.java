package dev.drover.jobtracker.web;

import com.google.common.base.Suppliers;
import dev.drover.jobtracker.view.ClusterView;
import dev.drover.jobtracker.web.query.UsageHistory;
import dev.drover.protocol.http.HttpListener;
import dev.drover.protocol.security.TrackerSecurity;
import dev.drover.protocol.settings.JobTrackerSettings;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.function.Supplier;

/** The JobTracker's web port: the status page, its JSON API, metrics and a health check. */
public final class StatusServer implements AutoCloseable {
  private final HttpListener listener;
  private final Monitor monitor;

  private StatusServer(HttpListener listener, Monitor monitor) {
    this.listener = listener;
    this.monitor = monitor;
  }

  /** Port 0 stands for any free one. */
  public static StatusServer start(
      int port, TrackerSecurity security, ClusterView view, PrometheusRegistry metrics) {
    UsageHistory usage = new UsageHistory();
    Monitor monitor = new Monitor(view, usage);
    // Built at the first visit, so that the daemon's start does not wait for it.
    Supplier<Site> site = Suppliers.memoize(() -> new Site(security, view, usage, metrics))::get;
    HttpListener listener =
        new HttpListener(
            security,
            port,
            JobTrackerSettings.WEB_PORT,
            HttpListener.Limits.DEFAULT,
            request ->
                request.path().equals("/health") ? monitor.health() : site.get().answer(request));
    monitor.start();
    return new StatusServer(listener, monitor);
  }

  public int port() {
    return listener.port();
  }

  @Override
  public void close() {
    monitor.close();
    listener.close();
  }
}
