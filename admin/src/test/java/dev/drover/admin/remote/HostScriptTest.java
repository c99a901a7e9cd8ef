package dev.drover.admin.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.protocol.UserException;
import dev.drover.protocol.settings.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostScriptTest {
  @TempDir Path folder;

  @Test
  void argumentsStayText() {
    String text = "it's \"$HOME\" `id` $(id); * \\ !\nsecond line";
    assertThat(run(HostScript.Input.NONE, List.of("printf", "%s", text)).output()).isEqualTo(text);
  }

  @Test
  void whatFollowsTheCallsIsTheirInput() {
    assertThat(run(out -> out.write("echo data".getBytes(UTF_8)), List.of("cat")).output())
        .isEqualTo("echo data");
  }

  @Test
  void answersSurviveTheChatterOfLoginScripts() {
    assertThat(
            run(HostScript.Input.NONE, List.of("printf", "Welcome"), List.of("answer", "a", "b c"))
                .answers())
        .isEqualTo(Map.of("a", "b c"));
  }

  @Test
  void aCopyHasTheFingerprintOfItsOriginalUntilAFileChanges() throws IOException {
    Path home = folder.resolve("a checkout");
    Files.writeString(Files.createDirectories(home.resolve("bin")).resolve("drover"), "script");
    Files.writeString(Files.createDirectories(home.resolve("target/lib")).resolve("a.jar"), "jar");
    Shipment original = shipment(home);
    Path copy = folder.resolve("the copy's folder");

    run(original::writePrograms, List.of("unpack", copy.toString())).answers();

    assertThat(shipment(copy).fingerprint()).isEqualTo(original.fingerprint());
    Files.writeString(copy.resolve("lib/a.jar"), "JAR");
    assertThat(shipment(copy).fingerprint()).isNotEqualTo(original.fingerprint());
  }

  @Test
  void onlySettingsLeaveTheSettingsFolder() throws IOException {
    Path conf = Files.createDirectories(folder.resolve("conf"));
    for (String name : List.of("drover-site.xml", "logback.xml", "workers", "authority.key")) {
      Files.writeString(conf.resolve(name), name);
    }
    Path copy = folder.resolve("copy");
    Shipment shipment = new Shipment(new Installation(folder, conf, folder), "", 0);

    run(shipment::writeSettings, List.of("unpack", copy.toString())).answers();

    assertThat(copy.toFile().list()).containsExactlyInAnyOrder("drover-site.xml", "logback.xml");
  }

  @Test
  void aBrokenArchiveLeavesTheEarlierCopy() throws IOException {
    Path kept = Files.writeString(Files.createDirectory(folder.resolve("copy")).resolve("a"), "a");
    HostScript.Result result =
        run(
            out -> out.write("no archive".repeat(100).getBytes(UTF_8)),
            List.of("unpack", folder.resolve("copy").toString()));

    assertThatThrownBy(result::answers)
        .isInstanceOf(UserException.class)
        .hasMessageStartingWith("Cannot unpack into");
    assertThat(kept).exists();
    assertThat(folder.toFile().list()).containsExactly("copy");
  }

  private static Shipment shipment(Path home) {
    return Shipment.of(new Installation(home, home, home));
  }

  @SafeVarargs
  private static HostScript.Result run(HostScript.Input input, List<String>... calls) {
    return HostScript.run(List.of("bash", "-s"), List.of(calls), input);
  }
}
