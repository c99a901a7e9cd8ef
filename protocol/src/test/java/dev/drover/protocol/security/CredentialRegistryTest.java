package dev.drover.protocol.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.protocol.settings.Installation;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CredentialRegistryTest {
  private static final Caller ANN = new Caller("ann", Role.USER);
  private static final Caller BOB = new Caller("bob smith", Role.ADMIN);

  private Installation installation;
  private CredentialRegistry registry;

  @BeforeEach
  void open(@TempDir Path folder) {
    installation = new Installation(folder, folder, folder);
    registry = new CredentialRegistry(installation);
  }

  @Test
  void aRunningJobTrackerFollowsWhatACommandDoes() {
    CredentialRegistry command = new CredentialRegistry(installation);
    String ann = command.issue(ANN);
    String bob = command.issue(BOB);
    command.awaitEffect();
    assertThat(registry.authenticate(ann)).contains(ANN);

    command.revoke("ann");
    command.awaitEffect();

    assertThat(registry.authenticate(ann)).isEmpty();
    assertThat(registry.authenticate(bob)).contains(BOB);
  }

  @Test
  void keepsNoToken() {
    String token = registry.issue(ANN);
    String kept = PrivateFiles.read(installation.credentials().resolve("issued"));

    assertThat(kept).contains("ann").doesNotContain(token);
    assertThat(registry.authenticate(kept.substring(0, kept.indexOf(' ')))).isEmpty();
  }

  @Test
  void oneOfAHoldersTokensCanBeKeptOrWithdrawn() {
    List<String> tokens = List.of(registry.issue(ANN), registry.issue(ANN), registry.issue(ANN));
    registry.issue(BOB);

    registry.revokeToken(tokens.get(0));
    assertThat(tokens)
        .map(t -> registry.authenticate(t).isPresent())
        .containsExactly(false, true, true);
    registry.revokeOthers(tokens.get(2));
    assertThat(registry.authenticate(tokens.get(2))).contains(ANN);
    assertThat(registry.list()).containsExactly(ANN, BOB);
  }

  @Test
  void concurrentEditsAreAllKept() {
    IntStream.range(0, 40).parallel().forEach(i -> new CredentialRegistry(installation).issue(ANN));

    assertThat(new CredentialRegistry(installation).list()).hasSize(40);
  }

  @Test
  void aRestartKeepsValidCredentialsAndReplacesRevokedOnes() {
    TrackerSecurity first = TrackerSecurity.open(installation, null);
    Credential administrator = Credential.read(Credential.clientFile(installation));
    Credential worker = Credential.read(Credential.workerFile(installation));
    first.registry().revoke(TrackerSecurity.LOCAL_WORKER);

    TrackerSecurity second = TrackerSecurity.open(installation, null);

    assertThat(second.webToken()).isEqualTo(first.webToken());
    assertThat(Credential.read(Credential.clientFile(installation))).isEqualTo(administrator);
    assertThat(second.registry().authenticate(worker.token())).isEmpty();
    String replaced = Credential.read(Credential.workerFile(installation)).token();
    assertThat(second.registry().authenticate(replaced).map(Caller::role)).contains(Role.WORKER);
  }

  @Test
  void theStatusPageAdmitsTheWebTokenAndUsersButNotWorkers() {
    TrackerSecurity security = TrackerSecurity.open(installation, null);

    assertThat(security.authenticateVisitor(security.webToken()).map(Caller::role))
        .contains(Role.ADMIN);
    assertThat(security.authenticateVisitor(security.registry().issue(ANN))).contains(ANN);
    assertThat(security.authenticateVisitor("")).isEmpty();
    String worker = Credential.read(Credential.workerFile(installation)).token();
    assertThat(security.authenticateVisitor(worker)).isEmpty();
    assertThat(security.registry().authenticate(security.webToken())).isEmpty();
  }
}
