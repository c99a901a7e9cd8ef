package dev.drover.protocol.settings;

import java.time.Duration;
import java.util.List;

/** How long a client waits for the JobTracker. A job's configuration may set these too. */
public final class ClientSettings {
  public static final Setting<Duration> CALL_TIMEOUT =
      Setting.millis(
          "drover.client.call.timeout.ms",
          15_000,
          "How long a client waits for a JobTracker that does not answer. A refused connection is"
              + " reported at once.");

  public static final Setting<Duration> RECONNECT_TIMEOUT =
      Setting.millis(
          "drover.client.reconnect.timeout.ms",
          600_000,
          "How long a client that is following a job waits for the JobTracker to come back.");

  public static final List<Setting<?>> ALL = List.of(CALL_TIMEOUT, RECONNECT_TIMEOUT);

  private ClientSettings() {}
}
