package dev.drover.admin.daemon;

import dev.drover.admin.site.Network;
import dev.drover.admin.site.Site;
import dev.drover.protocol.security.PrivateFiles;
import dev.drover.protocol.security.TrackerSecurity;
import dev.drover.protocol.settings.HostAndPort;

/** What a JobTracker announces to the commands and workers on its machine. */
public record RunningTracker(int port, int webPort, boolean spansMachines) {
  public static RunningTracker parse(String announcement) {
    String[] words = announcement.split(" ", 3);
    return new RunningTracker(
        Integer.parseInt(words[0]), Integer.parseInt(words[1]), Boolean.parseBoolean(words[2]));
  }

  String format() {
    return port + " " + webPort + " " + spansMachines;
  }

  public HostAndPort loopbackAddress() {
    return new HostAndPort(HostAndPort.LOOPBACK, port);
  }

  /** Carries the web token. */
  public String statusLink(Site site) {
    return "%s://%s/?token=%s"
        .formatted(
            spansMachines ? "https" : "http",
            new HostAndPort(
                spansMachines ? Network.publicAddress(site, port).host() : HostAndPort.LOOPBACK,
                webPort),
            PrivateFiles.read(TrackerSecurity.webTokenFile(site.installation())).strip());
  }
}
