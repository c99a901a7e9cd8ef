package dev.drover.protocol.security;

import dev.drover.protocol.settings.HostAndPort;
import java.net.InetSocketAddress;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Where a daemon's servers listen: on every interface if it has a certificate, else on loopback.
 */
public interface Listener {
  @Nullable TlsIdentity identity();

  default boolean spansMachines() {
    return identity() != null;
  }

  @SuppressWarnings("AddressSelection") // The address is a literal, not a name.
  default InetSocketAddress bindAddress(int port) {
    return spansMachines()
        ? new InetSocketAddress(port)
        : new InetSocketAddress(HostAndPort.LOOPBACK, port);
  }

  /** A new context for a server, if it must speak TLS. */
  default Optional<SSLContext> serverContext() {
    return Optional.ofNullable(identity()).map(TlsIdentity::serverContext);
  }
}
