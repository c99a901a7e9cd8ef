package dev.drover.protocol.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.protocol.UserException;
import dev.drover.protocol.rpc.Channels;
import dev.drover.protocol.settings.HostAndPort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CredentialTest {
  private static final Credential ANN =
      new Credential("ann", "5ec2e7", new HostAndPort("fd00::1", 8021), null);

  @TempDir Path folder;

  @Test
  void isWrittenForItsOwnerAlone() throws IOException {
    Path file = folder.resolve("new/ann");
    ANN.write(file);

    assertThat(Credential.read(file)).isEqualTo(ANN);
    assertThat(Files.getPosixFilePermissions(file))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(Files.getPosixFilePermissions(folder.resolve("new")))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
  }

  @Test
  void isReadAsPeopleSaveIt() {
    Path file = folder.resolve("ann");
    PrivateFiles.write(
        file, "\uFEFFName=ann \r\n\r\n TOKEN = 5ec2e7\r\njobtracker = [fd00::1]:8021");

    assertThat(Credential.read(file)).isEqualTo(ANN);
  }

  @Test
  void isRefusedWhenEveryoneCanReadIt() throws IOException {
    Path file = folder.resolve("ann");
    ANN.write(file);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));

    assertThatThrownBy(() -> Credential.read(file)).hasMessageContaining("chmod 600");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "token = 5ec2e7", "name = a\ntoken = 5ec2e7\njobtracker = nowhere"})
  void aDamagedOneIsNamedWithoutShowingItsToken(String text) {
    Path file = folder.resolve("ann");
    PrivateFiles.write(file, text);

    assertThatThrownBy(() -> Credential.read(file))
        .isInstanceOf(UserException.class)
        .hasMessageContaining(file.toString())
        .hasMessageNotContaining(ANN.token());
  }

  @Test
  void itsTextFormHidesTheToken() {
    assertThat(ANN.toString()).contains("ann").doesNotContain(ANN.token());
  }

  @Test
  void itsTokenNeverLeavesTheMachineUnencrypted() {
    assertThatThrownBy(() -> Channels.open(new HostAndPort("192.0.2.1", 8021), ANN))
        .isInstanceOf(UserException.class)
        .hasMessageContaining("needs TLS");
  }
}
