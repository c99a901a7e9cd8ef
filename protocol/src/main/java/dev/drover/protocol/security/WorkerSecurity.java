package dev.drover.protocol.security;

import dev.drover.protocol.settings.HostAndPort;
import dev.drover.protocol.settings.Installation;
import org.jspecify.annotations.Nullable;

/**
 * How a TaskTracker reaches its JobTracker, and how it proves itself to reducers.
 *
 * @param identity null for a cluster on loopback
 */
public record WorkerSecurity(
    HostAndPort trackerAddress, Credential credential, @Nullable TlsIdentity identity)
    implements Listener {

  /** For a worker that shares its data folder with a JobTracker on loopback. */
  public static WorkerSecurity onLoopback(Installation installation, int trackerPort) {
    return new WorkerSecurity(
        new HostAndPort(HostAndPort.LOOPBACK, trackerPort),
        Credential.read(Credential.workerFile(installation)),
        null);
  }
}
