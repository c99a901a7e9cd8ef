package dev.drover.child.lifecycle;

import dev.drover.child.environment.Workplace;
import dev.drover.protocol.message.DownloadResult;
import dev.drover.protocol.message.FromChild;
import dev.drover.protocol.message.Ready;
import dev.drover.protocol.message.StackDump;
import dev.drover.protocol.message.ToChild;
import java.io.IOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Takes the TaskTracker's orders. The main thread prepares, watches and clears up after each
 * attempt, which has a thread of its own; a third thread listens.
 */
public final class Child {
  /** An order for the main thread. The signals are those of the attempt, if it starts one. */
  private record Order(ToChild message, Signals signals) {}

  /** A driver that is just starting has more need of the cores than practice has. */
  private static final long QUIET_MILLIS = 1000;

  private final DaemonLink link;
  private final BlockingQueue<Order> orders = new LinkedBlockingQueue<>();

  public Child(DaemonLink link) {
    this.link = link;
  }

  /** Never returns: the JVM halts when the TaskTracker closes the socket. */
  public void serve() throws IOException, InterruptedException {
    Thread listener = new Thread(this::listen, "drover-listener");
    listener.setDaemon(true);
    listener.start();
    sendReady(null);
    Workplace workplace = new Workplace();
    Runtime.getRuntime().addShutdownHook(new Thread(StackDumps::printCallerOfExit));
    WarmUp warmUp = new WarmUp(workplace);
    if (warmUp.load(orders::isEmpty)) {
      Order first = orders.poll(QUIET_MILLIS, TimeUnit.MILLISECONDS);
      if (first == null) {
        warmUp.practise(orders::isEmpty);
      } else {
        obey(first, workplace);
      }
    }
    while (true) {
      obey(orders.take(), workplace);
    }
  }

  private void obey(Order order, Workplace workplace) throws IOException, InterruptedException {
    ToChild message = order.message();
    if (message.hasRun()) {
      Supervisor supervisor =
          new Supervisor(
              message.getRun(),
              order.signals(),
              workplace,
              status -> link.send(FromChild.newBuilder().setStatus(status)));
      if (!supervisor.run()) {
        DaemonLink.halt(1);
      }
      sendReady(workplace.clearUp());
    } else if (message.hasDownload()) {
      DownloadResult result = Downloads.copy(message.getDownload(), workplace);
      link.send(FromChild.newBuilder().setDownloadResult(result));
      sendReady(workplace.clearUp());
    } else if (message.hasForgetJob()) {
      workplace.forget(message.getForgetJob().getJobId());
    }
  }

  private void sendReady(@Nullable String retireReason) throws IOException {
    Ready.Builder ready = Ready.newBuilder();
    if (retireReason != null) {
      ready.setRetireReason(retireReason);
    }
    link.send(FromChild.newBuilder().setReady(ready));
  }

  private void listen() {
    int status = 1;
    try {
      Signals signals = new Signals();
      for (ToChild message = link.receive(); message != null; message = link.receive()) {
        switch (message.getMessageCase()) {
          case RUN -> {
            signals = new Signals();
            orders.add(new Order(message, signals));
          }
          case DOWNLOAD, FORGET_JOB -> orders.add(new Order(message, signals));
          case COMMIT_GRANTED -> signals.grantCommit();
          case ABORT -> signals.abort();
          case MAP_OUTPUTS -> signals.mapOutputs().update(message.getMapOutputs().getSourcesList());
          case DUMP_STACK ->
              link.send(
                  FromChild.newBuilder()
                      .setStackDump(StackDump.newBuilder().setText(StackDumps.ofAllThreads())));
          case MESSAGE_NOT_SET -> {}
        }
      }
      status = 0;
    } catch (IOException | RuntimeException | Error e) {
      System.err.println("The child stopped listening to its TaskTracker: " + e);
    } finally {
      DaemonLink.halt(status);
    }
  }
}
