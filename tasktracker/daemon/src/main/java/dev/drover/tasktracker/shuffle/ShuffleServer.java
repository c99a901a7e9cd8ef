package dev.drover.tasktracker.shuffle;

import dev.drover.protocol.network.ServerSockets;
import dev.drover.protocol.security.Listener;
import dev.drover.protocol.settings.TaskTrackerSettings;
import dev.drover.tasktracker.concurrent.Threads;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import javax.net.ssl.SSLContext;

/**
 * Serves map output to reducers, as shuffle.proto describes. Its threads are its own, so a transfer
 * that waits for a disk never delays a heartbeat.
 */
public final class ShuffleServer implements AutoCloseable {
  private static final int MAX_REQUEST_BYTES = 32 << 10;
  private static final int MIN_THREADS = 4;
  private static final int MAX_THREADS = 32;

  /** What one client can take from the server. */
  public record Limits(int connections, Duration firstRequestTime, Duration idleTime) {
    public static final Limits DEFAULT =
        new Limits(4096, Duration.ofSeconds(15), Duration.ofMinutes(2));
  }

  record Shared(
      MapOutputFiles files,
      Limits limits,
      boolean zeroCopy,
      ExecutorService disks,
      LongAdder sentBytes,
      LongAdder refusals) {}

  private final Optional<SSLContext> tls;
  private final Shared shared;
  private final EventLoopGroup loops;
  private final ChannelGroup connections;
  private final int port;

  public ShuffleServer(Listener listener, int requestedPort, MapOutputFiles files, Limits limits) {
    int threads =
        Math.min(MAX_THREADS, Math.max(MIN_THREADS, Runtime.getRuntime().availableProcessors()));
    tls = listener.serverContext();
    ExecutorService disks = Executors.newFixedThreadPool(threads, Threads.named("shuffle-disk"));
    shared = new Shared(files, limits, tls.isEmpty(), disks, new LongAdder(), new LongAdder());
    loops =
        new MultiThreadIoEventLoopGroup(
            threads, Threads.named("shuffle"), NioIoHandler.newFactory());
    connections = new DefaultChannelGroup(loops.next());
    ServerBootstrap server =
        new ServerBootstrap()
            .group(loops)
            .childOption(ChannelOption.TCP_NODELAY, true)
            .childHandler(new Admission());
    port =
        ServerSockets.listen(
            server,
            listener.bindAddress(requestedPort),
            TaskTrackerSettings.SHUFFLE_PORT,
            this::close);
  }

  public int port() {
    return port;
  }

  public int connections() {
    return connections.size();
  }

  public long sentBytes() {
    return shared.sentBytes().sum();
  }

  public long refusals() {
    return shared.refusals().sum();
  }

  @Override
  public void close() {
    loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly(2, TimeUnit.SECONDS);
    shared.disks().shutdownNow();
  }

  private final class Admission extends ChannelInitializer<SocketChannel> {
    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing follows from a failure to close.
    protected void initChannel(SocketChannel channel) {
      if (connections.size() >= shared.limits().connections()) {
        shared.refusals().increment();
        channel.close();
        return;
      }
      connections.add(channel);
      tls.ifPresent(context -> ServerSockets.encrypt(channel, context));
      channel
          .pipeline()
          .addLast(
              new LengthFieldBasedFrameDecoder(
                  MAX_REQUEST_BYTES, 0, Integer.BYTES, 0, Integer.BYTES),
              new FetchHandler(shared));
    }
  }
}
