package dev.drover.protocol.http;

import dev.drover.protocol.network.ServerSockets;
import dev.drover.protocol.security.Listener;
import dev.drover.protocol.settings.Setting;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** A small HTTP server whose memory and threads are bounded, whatever its clients do. */
public final class HttpListener implements AutoCloseable {
  /**
   * What clients may hold.
   *
   * @param connections past this many, the oldest is closed, so that hoarders cannot lock others
   *     out
   * @param patience how long a client has to take a response and send its next request
   */
  public record Limits(int connections, Duration patience) {
    public static final Limits DEFAULT = new Limits(512, Duration.ofSeconds(30));
  }

  private static final int THREADS = 16;
  private static final int QUEUED_REQUESTS = 256;
  private static final int MAX_LINE_BYTES = 8 << 10;
  private static final int MAX_HEADER_BYTES = 32 << 10;
  private static final int MAX_BODY_BYTES = 8 << 10;

  private final Function<Request, Response> site;
  private final @Nullable SSLContext tls;
  private final Limits limits;
  private final EventLoopGroup eventLoop =
      new MultiThreadIoEventLoopGroup(
          1, new DefaultThreadFactory("web-io", true), NioIoHandler.newFactory());
  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          1,
          TimeUnit.MINUTES,
          new ArrayBlockingQueue<>(QUEUED_REQUESTS),
          new DefaultThreadFactory("web", true));

  /** Oldest first. Belongs to the event loop. */
  private final Set<Channel> clients = new LinkedHashSet<>();

  private final int port;

  /**
   * Listens where the security says, with TLS if it has a certificate.
   *
   * @param wantedPort 0 for any free one
   * @param portSetting named to the operator if the port is taken
   */
  public HttpListener(
      Listener security,
      int wantedPort,
      Setting<?> portSetting,
      Limits limits,
      Function<Request, Response> site) {
    this.site = site;
    tls = security.serverContext().orElse(null);
    this.limits = limits;
    threads.allowCoreThreadTimeOut(true);
    port =
        ServerSockets.listen(
            new ServerBootstrap().group(eventLoop).childHandler(new Welcome()),
            security.bindAddress(wantedPort),
            portSetting,
            this::close);
  }

  public int port() {
    return port;
  }

  @Override
  public void close() {
    threads.shutdownNow();
    eventLoop.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
  }

  private final class Welcome extends ChannelInitializer<Channel> {
    @Override
    protected void initChannel(Channel client) {
      if (clients.size() >= limits.connections()) {
        Channel oldest = clients.iterator().next();
        clients.remove(oldest);
        var unused = oldest.close();
      }
      clients.add(client);
      var unused = client.closeFuture().addListener(closed -> clients.remove(client));
      if (tls != null) {
        ServerSockets.encrypt(client, tls);
      }
      client
          .pipeline()
          .addLast(
              new HttpServerCodec(
                  new HttpDecoderConfig()
                      .setMaxInitialLineLength(MAX_LINE_BYTES)
                      .setMaxHeaderSize(MAX_HEADER_BYTES)),
              new HttpObjectAggregator(MAX_BODY_BYTES, true),
              new Connection(site, threads, limits.patience()));
    }
  }
}
