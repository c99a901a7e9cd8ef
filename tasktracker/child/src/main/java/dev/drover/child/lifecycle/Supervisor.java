package dev.drover.child.lifecycle;

import dev.drover.bridge.counters.CounterGroups;
import dev.drover.child.environment.Workplace;
import dev.drover.child.task.TaskReporter;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.AttemptStatus;
import dev.drover.protocol.message.ChildStatus;
import dev.drover.protocol.message.RunTask;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts an attempt's thread and reports on it, about once a second, until it ends. */
final class Supervisor {
  interface StatusSink {
    void send(ChildStatus status) throws IOException;
  }

  static final long REPORT_INTERVAL_MILLIS = 1000;

  private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);

  /** Freed on a failure, so that there is room to report one that filled the heap. */
  private static final AtomicReference<byte @Nullable []> RESERVE =
      new AtomicReference<>(new byte[1 << 20]);

  private final RunTask order;
  private final Signals signals;
  private final Workplace workplace;
  private final StatusSink sink;
  private final AtomicReference<@Nullable Throwable> firstError = new AtomicReference<>();
  private volatile boolean finished;

  Supervisor(RunTask order, Signals signals, Workplace workplace, StatusSink sink) {
    this.order = order;
    this.signals = signals;
    this.workplace = workplace;
    this.sink = sink;
  }

  /** Returns whether the attempt succeeded. */
  boolean run() throws IOException, InterruptedException {
    long startNanos = System.nanoTime();
    JobConf conf;
    try {
      conf = workplace.prepare(order);
      SharedPaths.check(order);
    } catch (IOException | RuntimeException | LinkageError e) {
      AttemptStatus.Builder status = AttemptStatus.newBuilder().setId(order.getId());
      return end(status.setState(AttemptState.ATTEMPT_FAILED).setFailure(Failures.ofSetUp(e)));
    }
    long elapsedMillis = order.getElapsedMillis() + (System.nanoTime() - startNanos) / 1_000_000;
    TaskReporter reporter = new TaskReporter(elapsedMillis, signals::announce);
    ResourceCounters resources = new ResourceCounters(order.getId().getKind(), reporter);
    Work work = Work.of(order, conf, reporter, signals);
    Thread.setDefaultUncaughtExceptionHandler(this::onUncaught);
    Thread thread = workplace.start(() -> perform(work));

    while (true) {
      signals.awaitNews(REPORT_INTERVAL_MILLIS);
      // Read in this order, a finished attempt cannot hide its error.
      boolean ended = finished;
      Throwable error = firstError.get();
      try {
        resources.update();
        AttemptStatus.Builder status = describe(reporter, work);
        if (ended && error == null) {
          thread.join();
          return end(status.setState(AttemptState.ATTEMPT_SUCCEEDED).setProgress(1));
        }
        if (error != null) {
          LOG.error("The attempt failed", error);
          status.setFailure(Failures.of(error, conf, reporter, workplace));
          abort(work, thread);
          return end(status.setState(AttemptState.ATTEMPT_FAILED));
        }
        if (signals.isAborted() && work.tryCancel()) {
          abort(work, thread);
          return end(status.setState(AttemptState.ATTEMPT_KILLED));
        }
        status.setState(work.state());
        boolean alive = reporter.takeProgress();
        sink.send(ChildStatus.newBuilder().setStatus(status).setMadeProgress(alive).build());
      } catch (OutOfMemoryError e) {
        if (error != null) {
          // Not even the reserve made room for a report.
          throw e;
        }
        fail(e);
      }
    }
  }

  private void perform(Work work) {
    try {
      work.run();
    } catch (Throwable e) {
      fail(e);
    } finally {
      finished = true;
      signals.announce();
    }
  }

  /** As in Hadoop, an error in any thread fails the attempt, and an exception is only logged. */
  private void onUncaught(Thread thread, Throwable e) {
    if (e instanceof Error) {
      fail(e);
    } else {
      LOG.error("Thread {} threw an exception", thread.getName(), e);
    }
  }

  private void fail(Throwable e) {
    RESERVE.set(null);
    firstError.compareAndSet(null, e);
    signals.announce();
  }

  private void abort(Work work, Thread thread) throws InterruptedException {
    thread.interrupt();
    Thread aborter =
        workplace.start(
            () -> {
              try {
                work.abort();
              } catch (Throwable e) {
                LOG.warn("Could not discard the attempt's output", e);
              }
            });
    aborter.join();
  }

  private AttemptStatus.Builder describe(TaskReporter reporter, Work work) {
    AttemptStatus.Builder status = AttemptStatus.newBuilder().setId(order.getId());
    reporter.describe(status);
    work.describe(status);
    return status.addAllCounters(CounterGroups.toMessages(reporter.counters()));
  }

  private boolean end(AttemptStatus.Builder status) throws IOException {
    workplace.logs().finish();
    sink.send(ChildStatus.newBuilder().setStatus(status).setMadeProgress(true).build());
    return status.getState() == AttemptState.ATTEMPT_SUCCEEDED;
  }
}
