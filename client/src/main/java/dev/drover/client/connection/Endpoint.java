package dev.drover.client.connection;

import dev.drover.protocol.rpc.Channels;
import dev.drover.protocol.rpc.TrackerAddress;
import dev.drover.protocol.security.Credential;
import dev.drover.protocol.settings.HostAndPort;
import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A JobTracker, and the credential with which to call it. */
record Endpoint(HostAndPort address, Credential credential, boolean embedded) {
  /** Hadoop opens a client for each job and seldom closes it, so connections last with the JVM. */
  private static final Map<String, ManagedChannel> CHANNELS = new HashMap<>();

  static {
    // Shading renames these, so they reach only the client's own Netty, whose start they shorten.
    System.setProperty("io.netty.jfr.enabled", "false");
    System.setProperty("io.netty.allocator.type", "unpooled");
    System.setProperty("io.netty.machineId", "00:00:00:00:00:00");
  }

  /** The cluster that the site names or has started; empty if there is none. */
  static Optional<Endpoint> configured(Site site) throws IOException {
    Optional<Credential> credential = Credential.forClient(site.installation());
    Optional<HostAndPort> address =
        TrackerAddress.forClient(site.installation(), site.settings(), credential);
    if (address.isEmpty()) {
      return Optional.empty();
    }
    if (credential.isEmpty()) {
      throw new ClusterException(
          ("There is no credential for the JobTracker at %s. If it runs on this machine, start it"
                  + " with start-cluster.sh; otherwise get one from 'drover credentials issue'"
                  + " there, and set %s to that file.")
              .formatted(address.get(), Credential.VARIABLE));
    }
    return Optional.of(new Endpoint(address.get(), credential.get(), false));
  }

  /**
   * Initialises much of gRPC and Netty. Nothing is dialled, as a channel waits for its first call.
   */
  static void loadTransport() {
    Channels.open(new HostAndPort(HostAndPort.LOOPBACK, 1), new Credential("", "", null, null))
        .shutdownNow();
  }

  ManagedChannel channel() {
    synchronized (CHANNELS) {
      String key = address + " " + credential.token();
      ManagedChannel channel = CHANNELS.get(key);
      // A channel that has failed would repeat its error until its growing pause is over.
      if (channel != null && channel.getState(false) == ConnectivityState.TRANSIENT_FAILURE) {
        channel.enterIdle();
      } else if (channel == null) {
        channel = Channels.open(address, credential);
        CHANNELS.put(key, channel);
      }
      return channel;
    }
  }
}
