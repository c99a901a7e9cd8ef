package dev.drover.protocol.rpc;

import dev.drover.protocol.UserException;
import dev.drover.protocol.security.Credential;
import dev.drover.protocol.security.PrivateFiles;
import dev.drover.protocol.settings.ClusterSettings;
import dev.drover.protocol.settings.HostAndPort;
import dev.drover.protocol.settings.Installation;
import dev.drover.protocol.settings.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The note of its address that a JobTracker leaves for others who share its data folder. */
public final class TrackerAddress {
  private TrackerAddress() {}

  /** Where a client dials: by its settings, else its credential, else the note. */
  public static Optional<HostAndPort> forClient(
      Installation installation, Settings settings, Optional<Credential> credential) {
    return settings
        .get(ClusterSettings.JOBTRACKER_ADDRESS)
        .or(() -> credential.map(Credential::address))
        .or(() -> read(installation));
  }

  /** Empty unless a JobTracker was started here and the cluster has not been stopped since. */
  public static Optional<HostAndPort> read(Installation installation) {
    Path file = installation.trackerAddressFile();
    try {
      return Files.exists(file)
          ? Optional.of(HostAndPort.parse(PrivateFiles.read(file)))
          : Optional.empty();
    } catch (IllegalArgumentException e) {
      throw new UserException(file + " is damaged. Run stop-cluster.sh, which removes it.", e);
    }
  }

  public static void write(Installation installation, HostAndPort address) {
    PrivateFiles.write(installation.trackerAddressFile(), address + "\n");
  }
}
