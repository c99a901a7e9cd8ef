package dev.drover.admin.credentials;

import dev.drover.protocol.UserException;
import dev.drover.protocol.security.Caller;
import dev.drover.protocol.security.Credential;
import dev.drover.protocol.security.CredentialRegistry;
import dev.drover.protocol.security.Role;
import dev.drover.protocol.security.TlsIdentity;
import dev.drover.protocol.settings.HostAndPort;
import dev.drover.protocol.settings.Installation;
import dev.drover.protocol.settings.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Issues credentials for the JobTracker that keeps its data on this machine. Thread-safe. */
public final class Issuer {
  private final Installation installation;
  private final Settings settings;
  private final CredentialRegistry registry;
  private final @Nullable String authorityPem;

  public Issuer(Installation installation, Settings settings) {
    Path own = Credential.clientFile(installation);
    Credential administrator = Files.exists(own) ? Credential.read(own) : null;
    if (administrator == null || administrator.address() != null) {
      throw new UserException(
          "No JobTracker has been started with the data folder "
              + installation.data()
              + ". Run this on the JobTracker's machine, as its account, after start-cluster.sh.");
    }
    this.installation = installation;
    this.settings = settings;
    registry = new CredentialRegistry(installation);
    authorityPem = administrator.authorityPem();
  }

  public CredentialRegistry registry() {
    return registry;
  }

  public boolean spansMachines() {
    return authorityPem != null;
  }

  /** The JobTracker accepts the credential by the time this returns. */
  public Credential issue(Caller holder, HostAndPort tracker) {
    TlsIdentity identity =
        spansMachines() && holder.role() == Role.WORKER
            ? CertificateAuthority.open(installation, settings).certifyWorker()
            : null;
    String token = registry.issue(holder);
    registry.awaitEffect();
    return new Credential(holder.name(), token, tracker, authorityPem, identity);
  }
}
