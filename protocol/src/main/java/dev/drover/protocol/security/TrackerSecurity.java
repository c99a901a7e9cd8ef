package dev.drover.protocol.security;

import dev.drover.protocol.settings.Installation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whom a JobTracker lets in, and how it proves itself. */
public record TrackerSecurity(
    CredentialRegistry registry, String webToken, @Nullable TlsIdentity identity)
    implements Listener {
  /** The name on the credential of the workers that share the JobTracker's data folder. */
  public static final String LOCAL_WORKER = "worker@localhost";

  /**
   * Makes, where they are missing or no longer valid, the web token and the credentials of this
   * account, as administrator, and of the workers on this machine.
   *
   * @param identity null for a cluster on loopback
   */
  public static TrackerSecurity open(Installation installation, @Nullable TlsIdentity identity) {
    return open(installation, identity, null);
  }

  /** As above, with the certificate for the workers on this machine. */
  public static TrackerSecurity open(
      Installation installation,
      @Nullable TlsIdentity identity,
      @Nullable TlsIdentity workerIdentity) {
    Path webToken = webTokenFile(installation);
    if (!Files.exists(webToken) || PrivateFiles.read(webToken).isBlank()) {
      PrivateFiles.write(webToken, Secrets.newToken() + "\n");
    }
    TrackerSecurity security =
        new TrackerSecurity(
            new CredentialRegistry(installation), PrivateFiles.read(webToken).strip(), identity);
    security.provide(Credential.clientFile(installation), administrator(), null);
    security.provide(
        Credential.workerFile(installation), new Caller(LOCAL_WORKER, Role.WORKER), workerIdentity);
    return security;
  }

  public static Path webTokenFile(Installation installation) {
    return installation.credentials().resolve("web.token");
  }

  /** The web token stands for the administrator; a user's own token stands for that user. */
  public Optional<Caller> authenticateVisitor(String token) {
    return Secrets.matches(webToken, token)
        ? Optional.of(administrator())
        : registry.authenticate(token).filter(caller -> caller.role() != Role.WORKER);
  }

  @Override
  public String toString() {
    return spansMachines() ? "TLS on every interface" : "loopback only";
  }

  private static Caller administrator() {
    return new Caller(System.getProperty("user.name"), Role.ADMIN);
  }

  private void provide(Path file, Caller holder, @Nullable TlsIdentity holderIdentity) {
    Credential existing = Files.exists(file) ? Credential.read(file) : null;
    boolean valid = existing != null && registry.authenticate(existing.token()).isPresent();
    if (existing != null && existing.address() != null && !valid) {
      // Another cluster issued this one, and cannot be asked for it again from here.
      existing.write(file.resolveSibling(file.getFileName() + ".previous"));
    }
    String token = existing != null && valid ? existing.token() : registry.issue(holder);
    Credential wanted =
        new Credential(
            holder.name(),
            token,
            null,
            identity == null ? null : identity.authorityPem(),
            holderIdentity);
    if (!wanted.equals(existing)) {
      wanted.write(file);
    }
  }
}
