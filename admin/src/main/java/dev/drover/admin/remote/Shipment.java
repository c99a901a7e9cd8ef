package dev.drover.admin.remote;

import dev.drover.protocol.UserException;
import dev.drover.protocol.settings.Installation;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a worker's host needs of this installation: the programs and the settings.
 *
 * @param fingerprint differs when any file of the programs does
 */
public record Shipment(Installation installation, String fingerprint, long kilobytes) {
  /** Whatever else is in the settings folder, such as an authority's key, stays here. */
  private static final List<String> SETTINGS_ENDINGS = List.of(".xml", ".sh", ".properties");

  public static Shipment of(Installation installation) {
    List<String> call =
        List.of(
            "answer_fingerprint",
            installation.home().resolve("bin").toString(),
            installation.lib().toString());
    String fingerprint =
        HostScript.answer(
            HostScript.run(List.of("bash", "-s"), List.of(call), HostScript.Input.NONE).answers(),
            "fingerprint");
    try (Stream<Path> files = Files.walk(installation.lib(), FileVisitOption.FOLLOW_LINKS)) {
      long bytes = files.mapToLong(file -> file.toFile().length()).sum();
      return new Shipment(installation, fingerprint, bytes / 1024);
    } catch (IOException e) {
      throw new UserException("Cannot read " + installation.lib() + " (" + e + ").", e);
    }
  }

  void writePrograms(OutputStream out) throws IOException {
    Path libParent = installation.lib().resolve("..").normalize();
    tar(
        List.of("-C", installation.home().toString(), "bin", "-C", libParent.toString(), "lib"),
        out);
  }

  void writeSettings(OutputStream out) throws IOException {
    Path conf = installation.conf();
    List<String> arguments = new ArrayList<>();
    if (Files.isDirectory(conf)) {
      arguments.addAll(List.of("-C", conf.toString()));
      try (Stream<Path> files = Files.list(conf)) {
        files
            .filter(Files::isRegularFile)
            .map(file -> "./" + file.getFileName())
            .filter(name -> SETTINGS_ENDINGS.stream().anyMatch(name::endsWith))
            .forEach(arguments::add);
      }
    }
    if (!arguments.contains("./logback.xml")) {
      arguments.addAll(
          List.of("-C", installation.home().resolve("conf").toString(), "logback.xml"));
    }
    tar(arguments, out);
  }

  private static void tar(List<String> arguments, OutputStream out) throws IOException {
    List<String> command = new ArrayList<>(List.of("tar", "-chf", "-"));
    command.addAll(arguments);
    Process tar = new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
    try (InputStream archive = tar.getInputStream()) {
      archive.transferTo(out);
    }
  }
}
