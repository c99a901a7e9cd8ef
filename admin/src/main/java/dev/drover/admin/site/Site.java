package dev.drover.admin.site;

import dev.drover.admin.site.WorkersFile.Host;
import dev.drover.protocol.settings.AllSettings;
import dev.drover.protocol.settings.Installation;
import dev.drover.protocol.settings.Settings;
import java.nio.file.Path;
import java.util.List;

/** An installation with the settings that its operator gave it. */
public record Site(Installation installation, Settings settings) {
  /** The site that the environment names, with every setting checked. */
  public static Site load() {
    Installation installation = Installation.fromEnvironment();
    Settings settings = Settings.load(installation.siteFile());
    AllSettings.LIST.forEach(settings::get);
    return new Site(installation, settings);
  }

  public List<Host> hosts() {
    return WorkersFile.read(installation.conf().resolve("workers"));
  }

  /** The launcher, which gives each kind of process its class path and JVM options. */
  public Path launcher() {
    return installation.home().resolve("bin/drover");
  }

  /** Holds the files that describe the running cluster. */
  public Path runFolder() {
    return installation.data().resolve("run");
  }
}
