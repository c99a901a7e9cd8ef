package dev.drover.client.command;

import dev.drover.client.connection.Tracker;
import java.io.IOException;

/** Uses a second core for what the command will soon need. */
final class EarlyStart {
  private EarlyStart() {}

  static void connect(Tracker tracker, boolean mayEmbed) {
    Thread thread =
        new Thread(
            () -> {
              try {
                if (mayEmbed) {
                  tracker.startEmbeddedIfNeeded();
                }
                tracker.warmUp();
              } catch (IOException | IllegalStateException e) {
                // The first real call meets the same fault and reports it, or the JVM is ending.
              }
            },
            "drover-connect");
    thread.setDaemon(true);
    thread.start();
  }
}
