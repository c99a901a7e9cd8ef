package dev.drover.client.connection;

import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The one thread that serves all of this JVM's connections to JobTrackers. */
final class NetworkThread {
  static final EventLoopGroup GROUP = start();

  private static final long NAP_NANOS = 500_000;

  private NetworkThread() {}

  private static EventLoopGroup start() {
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(NetworkThread::nap, "drover-network-exit"));
    } catch (IllegalStateException e) {
      // The first call comes from a shutdown hook.
    }
    return new MultiThreadIoEventLoopGroup(
        1, new DefaultThreadFactory("drover-network", true), NioIoHandler.newFactory());
  }

  /**
   * An exiting JVM waits 300 ms for any thread that is in native code, as an idle selector is.
   * Stopping the thread would cut off a driver's shutdown hook that kills its job, so from here on
   * it polls instead.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // It repeats until the JVM halts.
  private static void nap() {
    GROUP.scheduleWithFixedDelay(
        () -> LockSupport.parkNanos(NAP_NANOS), 0, 1, TimeUnit.NANOSECONDS);
  }
}
