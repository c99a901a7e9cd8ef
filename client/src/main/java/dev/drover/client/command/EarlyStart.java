package dev.drover.client.command;

import dev.drover.client.connection.Site;
import dev.drover.client.connection.Tracker;
import dev.drover.protocol.UserException;
import java.io.IOException;
import java.security.NoSuchAlgorithmException;
import javax.crypto.KeyGenerator;

/** Uses a second core for what the command will soon need. */
final class EarlyStart {
  private EarlyStart() {}

  static void forJobs() {
    start(true);
  }

  static void forQuestions() {
    start(false);
  }

  private static void start(boolean runsJobs) {
    Thread thread = new Thread(() -> prepare(runsJobs), "drover-early-start");
    thread.setDaemon(true);
    thread.start();
  }

  private static void prepare(boolean runsJobs) {
    try {
      Tracker tracker = new Tracker(Site.fromEnvironment());
      if (runsJobs) {
        tracker.startEmbeddedIfNeeded();
        // Hadoop's submitter makes a key for every job, and the first one loads the providers.
        KeyGenerator.getInstance("HmacSHA1").generateKey();
      }
      HadoopSetup.configureLogging();
      tracker.warmUp();
    } catch (IOException | NoSuchAlgorithmException | UserException | IllegalStateException e) {
      // The first real call meets the same fault and reports it, or the JVM is ending.
    }
  }
}
