package dev.drover.protocol.network;

import dev.drover.protocol.UserException;
import dev.drover.protocol.settings.Setting;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.ssl.SslHandler;
import java.net.InetSocketAddress;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/** What the HTTP and shuffle servers do alike. */
public final class ServerSockets {
  private ServerSockets() {}

  /**
   * Starts listening, and returns the port.
   *
   * @param portSetting named to the operator if the port is taken
   * @param closeServer run if it is
   */
  public static int listen(
      ServerBootstrap server,
      InetSocketAddress address,
      Setting<?> portSetting,
      Runnable closeServer) {
    ChannelFuture bound =
        server.channel(NioServerSocketChannel.class).bind(address).awaitUninterruptibly();
    if (!bound.isSuccess()) {
      closeServer.run();
      throw new UserException(
          "Cannot listen on port %d (%s). Stop what uses that port, or set %s in drover-site.xml."
              .formatted(address.getPort(), bound.cause().getMessage(), portSetting.key()),
          bound.cause());
    }
    return ((InetSocketAddress) bound.channel().localAddress()).getPort();
  }

  /** Call before adding any other handler. */
  public static void encrypt(Channel client, SSLContext tls) {
    SSLEngine engine = tls.createSSLEngine();
    engine.setUseClientMode(false);
    client.pipeline().addLast(new SslHandler(engine));
  }
}
