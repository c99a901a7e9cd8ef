package dev.drover.protocol.settings;

import java.util.List;
import java.util.Optional;

/** How the machines of a cluster find and trust each other. */
public final class ClusterSettings {
  public static final Setting<Optional<HostAndPort>> JOBTRACKER_ADDRESS =
      new Setting<>(
          "drover.jobtracker.address",
          "",
          "The HOST:PORT that clients and workers dial. If empty, they take it from their"
              + " credential, or use the JobTracker started on their own machine. The JobTracker"
              + " listens on this port unless drover.jobtracker.port is set.",
          "HOST:PORT",
          value -> value.isEmpty() ? Optional.empty() : Optional.of(HostAndPort.parse(value)));

  public static final Setting<String> NETWORK =
      Setting.choice(
          "drover.cluster.network",
          List.of("auto", "loopback", "tls"),
          "Whether the JobTracker listens on `loopback` only, or on every interface with `tls`."
              + " `auto` means `tls` once conf/workers names another machine, or"
              + " drover.jobtracker.address anything but loopback.");

  public static final Setting<String> AUTHORITY_CERTIFICATE =
      Setting.text(
          "drover.tls.authority.certificate",
          "",
          "A PEM file with the certificate of your own certificate authority. If empty, an"
              + " authority is made at first start.");

  public static final Setting<String> AUTHORITY_KEY =
      Setting.text(
          "drover.tls.authority.key",
          "",
          "A PEM file with that authority's unencrypted private key, RSA or EC.");

  public static final List<Setting<?>> ALL =
      List.of(JOBTRACKER_ADDRESS, NETWORK, AUTHORITY_CERTIFICATE, AUTHORITY_KEY);

  private ClusterSettings() {}
}
