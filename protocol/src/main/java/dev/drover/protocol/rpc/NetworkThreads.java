package dev.drover.protocol.rpc;

import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The threads that serve all of this JVM's gRPC connections. Each starts when first needed. */
final class NetworkThreads {
  private static final int THREADS =
      Math.max(1, Math.min(4, Runtime.getRuntime().availableProcessors() / 2));
  private static final long NAP_NANOS = 500_000;

  static final EventLoopGroup GROUP = start();

  private NetworkThreads() {}

  private static EventLoopGroup start() {
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(NetworkThreads::nap, "drover-network-exit"));
    } catch (IllegalStateException e) {
      // The first call comes from a shutdown hook.
    }
    return new MultiThreadIoEventLoopGroup(
        THREADS, new DefaultThreadFactory("drover-network", true), NioIoHandler.newFactory());
  }

  /**
   * An exiting JVM waits 300 ms for any thread that is in native code, as an idle selector is.
   * Stopping the threads would cut off a driver's shutdown hook that kills its job, so from here on
   * they poll instead.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // It repeats until the JVM halts.
  private static void nap() {
    for (EventExecutor thread : GROUP) {
      thread.scheduleWithFixedDelay(
          () -> LockSupport.parkNanos(NAP_NANOS), 0, 1, TimeUnit.NANOSECONDS);
    }
  }
}
