package dev.drover.protocol.rpc;

import dev.drover.protocol.security.TlsIdentity;
import dev.drover.protocol.security.TrackerSecurity;
import io.grpc.InsecureServerCredentials;
import io.grpc.ServerCredentials;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.NettyServerBuilder;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.util.concurrent.TimeUnit;

/** The JobTracker's side of the connections that {@link Channels} opens. */
public final class Servers {
  private Servers() {}

  public static ServerCredentials transportSecurity(TrackerSecurity security) {
    TlsIdentity identity = security.identity();
    return identity == null
        ? InsecureServerCredentials.create()
        : TlsServerCredentials.newBuilder().keyManager(identity.keyManagers()).build();
  }

  /** Sets the limits. Add each service through {@link Authentication#protect}. */
  public static NettyServerBuilder configure(NettyServerBuilder builder) {
    return builder
        .bossEventLoopGroup(NetworkThreads.GROUP)
        .workerEventLoopGroup(NetworkThreads.GROUP)
        .channelFactory(NioServerSocketChannel::new)
        .maxInboundMessageSize(Channels.MAX_MESSAGE_BYTES)
        .flowControlWindow(Channels.WINDOW_BYTES)
        .handshakeTimeout(20, TimeUnit.SECONDS)
        .permitKeepAliveTime(Channels.KEEP_ALIVE_SECONDS / 2, TimeUnit.SECONDS)
        .permitKeepAliveWithoutCalls(true)
        .keepAliveTime(1, TimeUnit.MINUTES)
        .keepAliveTimeout(Channels.KEEP_ALIVE_TIMEOUT_SECONDS, TimeUnit.SECONDS)
        .maxConnectionIdle(5, TimeUnit.MINUTES);
  }
}
