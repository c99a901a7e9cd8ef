package dev.drover.benchmarks.load;

import dev.drover.protocol.rpc.Channels;
import dev.drover.protocol.security.Credential;
import dev.drover.protocol.settings.HostAndPort;
import io.grpc.ManagedChannel;
import io.netty.channel.EventLoop;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.IntSupplier;
import java.nio.channels.spi.SelectorProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** All the simulated workers, on one thread, which is also that of their connections. */
public final class Fleet implements AutoCloseable {
  private static final int JOINING_AT_ONCE = 250;
  private static final long NAP_NANOS = 300_000;

  final EventLoop loop =
      new MultiThreadIoEventLoopGroup(
              1, NioIoHandler.newFactory(SelectorProvider.provider(), () -> Fleet::pollOrNap))
          .next();
  Tally tally = new Tally();
  int registered;
  int running;

  private final SplittableRandom random = new SplittableRandom(1);
  private final List<ManagedChannel> channels = new ArrayList<>();
  private final int workers;
  private final int cores;
  private final double meanTaskNanos;

  /** Tasks last as long as it takes for that many to end each second when every core is busy. */
  public Fleet(int workers, int cores, int tasksPerSecond) {
    this.workers = workers;
    this.cores = cores;
    this.meanTaskNanos = 1e9 * workers * cores / tasksPerSecond;
  }

  public void join(HostAndPort tracker, Credential credential, int connections)
      throws InterruptedException {
    for (int i = 0; i < connections; i++) {
      channels.add(
          Channels.overNetty(tracker, credential)
              .eventLoopGroup(loop)
              .offloadExecutor(loop)
              .directExecutor()
              .build());
    }
    for (int i = 0; i < workers; i++) {
      SimulatedWorker worker = new SimulatedWorker(this, i, cores, channels.get(i % connections));
      loop.execute(worker::start);
      if ((i + 1) % JOINING_AT_ONCE == 0 || i + 1 == workers) {
        while (ask(() -> registered) <= i) {
          Thread.sleep(5);
        }
      }
    }
  }

  /**
   * Durations are spread evenly from half the mean to one and a half times it. A worker's first
   * tasks are part done, as they would be in a cluster long at work, where long tasks are more
   * likely to be found running.
   */
  long taskNanos(boolean first) {
    double share =
        first
            ? Math.sqrt(0.25 + 2 * random.nextDouble()) * random.nextDouble()
            : 0.5 + random.nextDouble();
    return (long) (meanTaskNanos * share);
  }

  /** Netty spins while a timer is nearly due, as one always is here, and would take a core. */
  private static int pollOrNap(IntSupplier poll, boolean hasTasks) throws Exception {
    int ready = poll.get();
    if (ready == 0 && !hasTasks) {
      LockSupport.parkNanos(NAP_NANOS);
    }
    return ready;
  }

  <T> T ask(Supplier<T> question) {
    return CompletableFuture.supplyAsync(question, loop).join();
  }

  Tally takeTally() {
    return ask(
        () -> {
          Tally taken = tally;
          tally = new Tally();
          return taken;
        });
  }

  @Override
  public void close() {
    channels.forEach(ManagedChannel::shutdownNow);
  }
}
