package dev.drover.tasktracker;

import dev.drover.protocol.UserException;
import dev.drover.protocol.security.WorkerSecurity;
import dev.drover.protocol.settings.Installation;
import dev.drover.protocol.settings.Settings;
import dev.drover.protocol.settings.TaskTrackerSettings;
import dev.drover.tasktracker.attempt.Workshop;
import dev.drover.tasktracker.concurrent.EventLoop;
import dev.drover.tasktracker.logs.AttemptLogs;
import dev.drover.tasktracker.machine.Machine;
import dev.drover.tasktracker.pool.ChildCommand;
import dev.drover.tasktracker.pool.ChildForker;
import dev.drover.tasktracker.pool.ChildPool;
import dev.drover.tasktracker.pool.ProcessCensus;
import dev.drover.tasktracker.shuffle.MapOutputFiles;
import dev.drover.tasktracker.storage.Scratch;
import dev.drover.tasktracker.storage.WorkerFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A worker: runs the attempts that the JobTracker gives it, and serves their map output. */
public final class TaskTracker implements AutoCloseable {
  private final Installation installation;
  private final WorkerFolder folder;
  private final ProcessCensus census;
  private final Workshop workshop;
  private final ChildForker forker;
  private final Shutdown shutdown = new Shutdown();
  private @Nullable ClusterMember member;
  private boolean closed;

  private TaskTracker(Installation installation, Settings settings, String instanceName) {
    // A bad value should stop the daemon now, not fail the first task that needs it.
    TaskTrackerSettings.ALL.forEach(settings::get);
    this.installation = installation;
    folder = WorkerFolder.open(installation, instanceName);
    List<Path> roots = folder.scratchRoots(settings);
    census = new ProcessCensus(roots);
    census.killAll();
    Scratch scratch =
        new Scratch(
            roots,
            Long.toString(System.currentTimeMillis()),
            settings.get(TaskTrackerSettings.DISK_RESERVE_MB));
    EventLoop loop = new EventLoop();
    ChildCommand command =
        new ChildCommand(installation, settings.get(TaskTrackerSettings.CHILD_JVM_OPTIONS));
    forker = new ChildForker(command, census, scratch, loop);
    ChildPool pool = new ChildPool(forker, poolLimits(settings), loop::after);
    AttemptLogs logs =
        new AttemptLogs(installation.logs().resolve("attempts").resolve(instanceName));
    workshop = new Workshop(settings, loop, pool, scratch, logs, new MapOutputFiles());
    loop.execute(pool::dispatch);
  }

  /**
   * Does what needs no JobTracker: clears up after an earlier run, and starts children.
   *
   * @param instanceName tells apart the workers that share a data folder
   * @param sharers how many workers divide the machine's cores and memory, unless those are set
   */
  public static TaskTracker prepare(
      Installation installation, Settings settings, String instanceName, int sharers) {
    return new TaskTracker(installation, Machine.sized(settings, sharers), instanceName);
  }

  /** Returns without waiting for the JobTracker. A failure closes the worker. */
  public synchronized void start(WorkerSecurity security) {
    if (closed) {
      throw new UserException("The worker was stopped while it was starting.");
    }
    try {
      member =
          new ClusterMember(installation, workshop, census, folder.identity(), security, shutdown);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Known once the worker has started. */
  public synchronized String workerId() {
    return Objects.requireNonNull(member).workerId();
  }

  /** Returns when the worker is drained or closed, and throws if the JobTracker refuses it. */
  public void awaitShutdown() throws InterruptedException {
    shutdown.await();
  }

  /** Kills all attempts, and leaves no process or scratch file. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    if (member != null) {
      member.leave(forker::close);
    }
    forker.close();
    workshop.loop().close();
    workshop.scratch().close();
    folder.close();
    shutdown.orderly();
  }

  /** Twice the cores, so that maps and reducers with different JVM options both stay warm. */
  private static ChildPool.Limits poolLimits(Settings settings) {
    int cores = settings.get(TaskTrackerSettings.CORES);
    return new ChildPool.Limits(
        Math.min(cores, settings.get(TaskTrackerSettings.PRESTARTED_CHILDREN)),
        2 * cores + 1,
        settings.get(TaskTrackerSettings.MEMORY_MB),
        settings.get(TaskTrackerSettings.CHILD_IDLE_TIME));
  }
}
