package dev.drover.admin.daemon;

import dev.drover.jobtracker.JobTracker;
import dev.drover.protocol.UserException;
import dev.drover.protocol.security.TrackerSecurity;
import dev.drover.protocol.security.WorkerSecurity;
import dev.drover.protocol.settings.HostAndPort;
import dev.drover.protocol.settings.Installation;
import dev.drover.protocol.settings.JobTrackerSettings;
import dev.drover.protocol.settings.Settings;
import dev.drover.protocol.settings.TaskTrackerSettings;
import dev.drover.tasktracker.TaskTracker;
import dev.drover.tasktracker.storage.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.sqlite.util.LibraryLoaderUtil;

/** A JobTracker and one worker in this process, for the driver that started it. */
public final class EmbeddedCluster {
  private EmbeddedCluster() {}

  /**
   * Prints "ready HOST:PORT", and returns when standard input ends, as it does with the driver. The
   * folder is removed as the process exits, so it must hold nothing else.
   */
  public static void run(Path folder) throws IOException {
    if (!Folders.list(folder).isEmpty()) {
      throw new UserException("An embedded cluster needs an empty folder, unlike " + folder + ".");
    }
    Deque<Runnable> cleanUps = new ConcurrentLinkedDeque<>();
    cleanUps.push(() -> Folders.delete(folder));
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> cleanUps.forEach(Runnable::run), "stop-embedded"));
    Installation usual = Installation.fromEnvironment();
    Installation installation =
        new Installation(usual.home(), usual.conf(), folder.toAbsolutePath());
    Settings settings = fitted(Settings.load(usual.siteFile()));

    // Children take longest to start, so they begin first.
    TaskTracker worker = TaskTracker.prepare(installation, settings, "embedded", 1);
    cleanUps.push(worker::close);
    unpackSqlite(folder);
    JobTracker tracker =
        JobTracker.startWithoutWeb(
            installation, settings, TrackerSecurity.open(installation, null));
    cleanUps.push(tracker::close);
    // Once more, so that the worker takes its leave while the JobTracker can still hear it.
    cleanUps.push(worker::close);
    WorkerSecurity security = WorkerSecurity.onLoopback(installation, tracker.port());
    worker.start(security);
    System.out.println("ready " + security.trackerAddress());

    System.in.transferTo(OutputStream.nullOutputStream());
  }

  private static Settings fitted(Settings site) {
    // The driver and this JVM each keep a core busy while they start.
    int spareCores = Math.max(1, Runtime.getRuntime().availableProcessors() - 2);
    return site.with(JobTrackerSettings.PORT, 0)
        .with(TaskTrackerSettings.SHUFFLE_PORT, 0)
        .with(TaskTrackerSettings.METRICS_PORT, -1)
        .with(TaskTrackerSettings.ADDRESS, HostAndPort.LOOPBACK)
        .with(
            TaskTrackerSettings.PRESTARTED_CHILDREN,
            Math.min(spareCores, site.get(TaskTrackerSettings.PRESTARTED_CHILDREN)));
  }

  /**
   * The driver of SQLite would do this itself, and then compare the copy byte by byte for 40 ms.
   */
  private static void unpackSqlite(Path folder) throws IOException {
    String name = LibraryLoaderUtil.getNativeLibName();
    try (InputStream library =
        LibraryLoaderUtil.class.getResourceAsStream(
            LibraryLoaderUtil.getNativeLibResourcePath() + "/" + name)) {
      if (library != null) {
        Files.copy(library, folder.resolve(name));
        System.setProperty("org.sqlite.lib.path", folder.toString());
      }
    }
  }
}
