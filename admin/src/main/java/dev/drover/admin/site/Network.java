package dev.drover.admin.site;

import dev.drover.admin.site.WorkersFile.Host;
import dev.drover.protocol.security.PrivateFiles;
import dev.drover.protocol.settings.ClusterSettings;
import dev.drover.protocol.settings.HostAndPort;
import java.io.UncheckedIOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** This machine's place in the cluster's network. */
public final class Network {
  private static final List<String> LOOPBACK_NAMES = List.of("localhost", HostAndPort.LOOPBACK);

  private Network() {}

  /** Whether the JobTracker must listen on every interface, with TLS. */
  public static boolean spansMachines(Site site) {
    return switch (site.settings().get(ClusterSettings.NETWORK)) {
      case "tls" -> true;
      case "loopback" -> false;
      default ->
          configuredAddress(site).filter(address -> !isLoopbackName(address.host())).isPresent()
              || !site.hosts().stream().allMatch(Network::isThisMachine);
    };
  }

  /** Whether the host's worker can be started without SSH. */
  public static boolean isThisMachine(Host host) {
    try {
      InetAddress address = InetAddress.getByName(host.name());
      return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
    } catch (UnknownHostException | SocketException e) {
      return false; // Perhaps a name that only ssh's configuration knows.
    }
  }

  /** The addresses at which other machines might reach this one, IPv4 first. */
  public static List<String> ownAddresses() {
    List<InetAddress> addresses = new ArrayList<>();
    try {
      List<NetworkInterface> devices = Collections.list(NetworkInterface.getNetworkInterfaces());
      devices.sort(Comparator.comparingInt(NetworkInterface::getIndex));
      for (NetworkInterface device : devices) {
        if (device.isUp()) {
          addresses.addAll(Collections.list(device.getInetAddresses()));
        }
      }
    } catch (SocketException e) {
      throw new UncheckedIOException(e);
    }
    return addresses.stream()
        .filter(address -> !address.isLoopbackAddress() && !address.isLinkLocalAddress())
        .sorted(Comparator.comparing(address -> address instanceof Inet6Address))
        .map(address -> address.getHostAddress().split("%", 2)[0])
        .toList();
  }

  /** Every name and address by which a browser might ask for this machine. */
  public static List<String> ownNames(Site site) {
    List<String> names = new ArrayList<>(LOOPBACK_NAMES);
    try {
      names.add(InetAddress.getLocalHost().getHostName());
    } catch (UnknownHostException e) {
      // No browser can ask for a name that does not resolve.
    }
    names.addAll(ownAddresses());
    configuredAddress(site).ifPresent(address -> names.add(address.host()));
    return names;
  }

  /**
   * Where others should dial the JobTracker on this machine: the configured address, else one that
   * a worker's host has reached, else the first there is.
   */
  public static HostAndPort publicAddress(Site site, int port) {
    return configuredAddress(site)
        .orElseGet(
            () -> {
              List<String> own = ownAddresses();
              Path file = reachedFile(site);
              String reached = Files.exists(file) ? PrivateFiles.read(file).strip() : "";
              String first = own.isEmpty() ? HostAndPort.LOOPBACK : own.get(0);
              return new HostAndPort(own.contains(reached) ? reached : first, port);
            });
  }

  public static void recordReached(Site site, String address) {
    PrivateFiles.write(reachedFile(site), address + "\n");
  }

  public static Optional<HostAndPort> configuredAddress(Site site) {
    return site.settings().get(ClusterSettings.JOBTRACKER_ADDRESS);
  }

  /** By spelling: a machine's own name often maps to loopback here, yet is meant for others. */
  private static boolean isLoopbackName(String host) {
    return LOOPBACK_NAMES.stream().anyMatch(host::equalsIgnoreCase);
  }

  private static Path reachedFile(Site site) {
    return site.runFolder().resolve("reached.address");
  }
}
