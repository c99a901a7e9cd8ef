package dev.drover.protocol.rpc;

import dev.drover.protocol.UserException;
import dev.drover.protocol.security.Credential;
import dev.drover.protocol.security.Tls;
import dev.drover.protocol.settings.HostAndPort;
import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.TlsChannelCredentials;
import io.grpc.netty.NettyChannelBuilder;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.concurrent.TimeUnit;

/** Connections to a JobTracker. */
public final class Channels {
  public static final int MAX_MESSAGE_BYTES = 256 << 20;

  /** gRPC's shortest interval between pings. */
  static final int KEEP_ALIVE_SECONDS = 10;

  static final int KEEP_ALIVE_TIMEOUT_SECONDS = 20;

  /** The most to which gRPC would tune it. Tuning sends pings, more of them than heartbeats. */
  static final int WINDOW_BYTES = 8 << 20;

  private Channels() {}

  /** Names the transport, as gRPC's search for one would read every jar on the class path. */
  public static ManagedChannel open(HostAndPort address, Credential credential) {
    return overNetty(address, credential).eventLoopGroup(NetworkThreads.GROUP).build();
  }

  /** For a caller that brings its own network threads. */
  public static NettyChannelBuilder overNetty(HostAndPort address, Credential credential) {
    NettyChannelBuilder builder =
        NettyChannelBuilder.forAddress(
                address.host(), address.port(), transportSecurity(address, credential))
            .flowControlWindow(WINDOW_BYTES)
            .channelFactory(NioSocketChannel::new);
    configure(builder, credential);
    return builder;
  }

  /** For a caller that picks its own transport, and passes its builder to {@link #configure}. */
  public static ChannelCredentials transportSecurity(HostAndPort address, Credential credential) {
    String authority = credential.authorityPem();
    if (authority != null) {
      return TlsChannelCredentials.newBuilder().trustManager(Tls.trustManagers(authority)).build();
    }
    if (!isLoopback(address.host())) {
      throw new UserException(
          "The JobTracker at "
              + address
              + " needs TLS, but "
              + credential
              + " is for a cluster on loopback. Run 'drover credentials issue' there, and set "
              + Credential.VARIABLE
              + " to the file it writes.");
    }
    return InsecureChannelCredentials.create();
  }

  public static ManagedChannelBuilder<?> configure(
      ManagedChannelBuilder<?> builder, Credential credential) {
    return builder
        .overrideAuthority(Tls.JOBTRACKER_NAME)
        .intercept(Headers.attaching(credential.token()))
        .maxInboundMessageSize(MAX_MESSAGE_BYTES)
        .keepAliveTime(KEEP_ALIVE_SECONDS, TimeUnit.SECONDS)
        .keepAliveTimeout(KEEP_ALIVE_TIMEOUT_SECONDS, TimeUnit.SECONDS)
        .proxyDetector(target -> null)
        .disableServiceConfigLookUp()
        .disableRetry();
  }

  /** False, too, for a name that does not resolve. */
  private static boolean isLoopback(String host) {
    try {
      return InetAddress.getByName(host).isLoopbackAddress();
    } catch (UnknownHostException e) {
      return false;
    }
  }
}
