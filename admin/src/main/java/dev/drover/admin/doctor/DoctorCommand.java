package dev.drover.admin.doctor;

import dev.drover.admin.site.Misspellings;
import dev.drover.admin.site.Site;
import dev.drover.protocol.UserException;
import dev.drover.protocol.naming.Units;
import dev.drover.protocol.settings.AllSettings;
import dev.drover.protocol.settings.Installation;
import dev.drover.protocol.settings.Settings;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** Checks all that a job depends on, and changes nothing. */
@Command(
    name = "doctor",
    description =
        "Check the settings, versions, disks, HDFS and the links between workers. Exits with 1 if"
            + " anything is wrong.")
public final class DoctorCommand implements Callable<Integer> {
  private static final long LITTLE_SPACE = 1L << 30;

  private final Checklist checklist = new Checklist();

  @Override
  public Integer call() {
    Installation installation = Installation.fromEnvironment();
    checklist.ok(
        "versions", "Drover " + Installation.VERSION + " on Java " + Runtime.version() + " here");
    checkDataFolder(installation.data());
    checklist.attempt(
        "settings",
        () -> {
          Site site = new Site(installation, Settings.load(installation.siteFile()));
          checkSettings(site);
          checklist.attempt("cluster", () -> new ClusterCheck(site, checklist).run());
          checklist.attempt("storage", () -> checklist.ok("storage", StorageCheck.run(site)));
        });
    int problems = checklist.problems();
    if (problems > 0) {
      throw new UserException("Found " + Units.count(problems, "problem") + ".");
    }
    System.out.println("Found no problems.");
    return 0;
  }

  private void checkSettings(Site site) {
    int before = checklist.problems();
    AllSettings.LIST.forEach(
        setting -> checklist.attempt("settings", () -> site.settings().get(setting)));
    Misspellings.in(site.settings()).forEach(text -> checklist.problem("settings", text));
    checklist.attempt("settings", site::hosts);
    if (checklist.problems() == before) {
      checklist.ok("settings", "in " + site.installation().conf());
    }
  }

  private void checkDataFolder(Path data) {
    File nearest = data.toFile();
    while (!nearest.exists()) {
      nearest = nearest.getParentFile();
    }
    long free = nearest.getUsableSpace();
    String space = "%s has %,d MB free".formatted(data, free >> 20);
    if (!nearest.isDirectory() || !Files.isWritable(nearest.toPath())) {
      checklist.problem("disks", "Cannot write in " + nearest + ". Set DROVER_DATA_DIR.");
    } else if (free < LITTLE_SPACE) {
      checklist.warning("disks", space + ". The journal and the logs need room to grow.");
    } else {
      checklist.ok("disks", space);
    }
  }
}
