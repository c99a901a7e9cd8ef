package dev.drover.jobtracker.web;

import dev.drover.jobtracker.view.ClusterView;
import dev.drover.jobtracker.web.query.UsageHistory;
import dev.drover.protocol.http.Response;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Samples the cluster's use. A recent sample also proves that the core answers, so the health
 * check, which anyone may call, gives the core no work.
 */
final class Monitor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);
  private static final Duration HEALTHY_FOR = Duration.ofSeconds(30);

  private final ClusterView view;
  private final UsageHistory usage;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("web-monitor", true));
  private volatile long sampledNanos = System.nanoTime();

  Monitor(ClusterView view, UsageHistory usage) {
    this.view = view;
    this.usage = usage;
  }

  void start() {
    long interval = UsageHistory.SAMPLE_INTERVAL.toMillis();
    var unused = timer.scheduleWithFixedDelay(this::sample, 0, interval, TimeUnit.MILLISECONDS);
  }

  Response health() {
    return System.nanoTime() - sampledNanos < HEALTHY_FOR.toNanos()
        ? Response.text("ok")
        : Response.text("The scheduler does not answer.")
            .status(HttpResponseStatus.SERVICE_UNAVAILABLE);
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }

  private void sample() {
    try {
      usage.add(System.currentTimeMillis(), view.cluster());
      sampledNanos = System.nanoTime();
    } catch (RuntimeException e) {
      LOG.debug("No sample of the cluster's use", e);
    }
  }
}
