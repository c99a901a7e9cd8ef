package dev.drover.jobtracker.service;

import dev.drover.protocol.UserException;
import dev.drover.protocol.message.EndNotification;
import dev.drover.protocol.message.JobSummary;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hadoop's job-end notification: an HTTP GET, repeated until it is answered with 200. */
public final class EndNotifier implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(EndNotifier.class);
  private static final int THREADS = 4;
  private static final int MAX_ATTEMPTS = 100;
  private static final long MAX_TIMEOUT_MILLIS = 30_000;
  private static final long CLOSE_MILLIS = 2000;

  private final ScheduledThreadPoolExecutor senders =
      new ScheduledThreadPoolExecutor(THREADS, new DefaultThreadFactory("notifier", true));

  public EndNotifier() {
    senders.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  /** The address to call. It may hold a secret, so no message repeats it. */
  static URI address(EndNotification notification, String jobId, String status) {
    String problem =
        "mapreduce.job.end-notification.url is not an http or https address. Correct or remove it.";
    try {
      URI address =
          new URI(
              notification.getUrl().strip().replace("$jobId", jobId).replace("$jobStatus", status));
      if (address.getHost() == null || !String.valueOf(address.getScheme()).matches("(?i)https?")) {
        throw new UserException(problem);
      }
      return address;
    } catch (URISyntaxException e) {
      throw new UserException(problem, e);
    }
  }

  void send(EndNotification notification, JobSummary job) {
    schedule(notification, job, Math.min(MAX_ATTEMPTS, notification.getAttempts()), 0);
  }

  /** Lets notifications that are due go out, as an embedded cluster ends right after its job. */
  @Override
  public void close() {
    senders.shutdown();
    try {
      senders.awaitTermination(CLOSE_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The task logs its own failure.
  private void schedule(EndNotification notification, JobSummary job, int attempts, long delay) {
    try {
      senders.schedule(() -> attempt(notification, job, attempts), delay, TimeUnit.MILLISECONDS);
    } catch (RejectedExecutionException e) {
      LOG.warn("The end notification of {} was dropped at shutdown", job.getJobId());
    }
  }

  private void attempt(EndNotification notification, JobSummary job, int attemptsLeft) {
    String status = job.getState().name().substring("JOB_".length());
    long asked = notification.getTimeoutMillis();
    int timeout = (int) (asked > 0 ? Math.min(asked, MAX_TIMEOUT_MILLIS) : MAX_TIMEOUT_MILLIS);
    String outcome;
    try {
      int code = get(address(notification, job.getJobId(), status), timeout);
      if (code == HttpURLConnection.HTTP_OK) {
        return;
      }
      outcome = "status " + code;
    } catch (IOException | RuntimeException e) {
      outcome = e.getClass().getSimpleName();
    }
    LOG.warn("The end notification of {} failed: {}", job.getJobId(), outcome);
    if (attemptsLeft > 1) {
      schedule(notification, job, attemptsLeft - 1, notification.getRetryIntervalMillis());
    }
  }

  private static int get(URI address, int timeoutMillis) throws IOException {
    HttpURLConnection connection =
        (HttpURLConnection) address.toURL().openConnection(Proxy.NO_PROXY);
    try {
      connection.setConnectTimeout(timeoutMillis);
      connection.setReadTimeout(timeoutMillis);
      return connection.getResponseCode();
    } finally {
      connection.disconnect();
    }
  }
}
