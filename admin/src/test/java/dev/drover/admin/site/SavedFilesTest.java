package dev.drover.admin.site;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.admin.credentials.CertificateAuthority;
import dev.drover.protocol.UserException;
import dev.drover.protocol.security.Credential;
import dev.drover.protocol.security.PrivateFiles;
import dev.drover.protocol.security.TlsIdentity;
import dev.drover.protocol.settings.AllSettings;
import dev.drover.protocol.settings.HostAndPort;
import dev.drover.protocol.settings.Installation;
import dev.drover.protocol.settings.Settings;
import dev.drover.tasktracker.storage.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

/** The files that operators edit mean the same however they are saved, and name their damage. */
class SavedFilesTest {
  private static final String WORKERS = "# Hosts\none\nann@two.example # why\n10.0.0.3\nfd00::4\n";
  private static final String SITE =
      """
      <configuration>
      <property>
      <name>drover.jobtracker.scheduler</name>
      <value>
      fifo
      </value>
      </property>
      <property><name>drover.jobtracker.queues</name><value>etl:weight=3,
      adhoc:max-cores=40</value></property>
      <property name="drover.web.port" value="80"/>
      <property><name>fs.defaultFS</name><value>hdfs://head</value></property>
      </configuration>
      """;

  private Path folder;
  private Credential credential;

  @BeforeProperty
  void issue() throws IOException {
    folder = Files.createTempDirectory("saved-files-");
    TlsIdentity identity =
        CertificateAuthority.open(new Installation(folder, folder, folder), new Settings(Map.of()))
            .certifyWorker();
    credential =
        new Credential(
            "ann", "5ec2e7", new HostAndPort("fd00::1", 8021), identity.authorityPem(), identity);
  }

  @AfterProperty
  void removeFiles() {
    Folders.delete(folder);
  }

  @Property(seed = "1", tries = 100)
  void workersAreTheSameHoweverSaved(@ForAll long seed) {
    Random random = new Random(seed);
    String text = resave(recase(WORKERS, "one|two|fd00", random), " \t\u00A0", random);

    assertThat(WorkersFile.read(file(text)))
        .extracting(WorkersFile.Host::name)
        .containsExactly("one", "two.example", "10.0.0.3", "fd00::4");
  }

  @Property(seed = "2", tries = 100)
  void aCredentialIsTheSameHoweverSaved(@ForAll long seed) {
    Random random = new Random(seed);
    String text = recase(credential.format(), "(?m)^(name|token|jobtracker) ", random);

    assertThat(Credential.read(file(resave(text, " \t\u00A0", random)))).isEqualTo(credential);
  }

  @Property(seed = "3", tries = 100)
  void settingsAreTheSameHoweverSaved(@ForAll long seed) {
    Random random = new Random(seed);
    String text =
        resave(recase(SITE, "drover[.a-z]+|fifo|weight|max-cores", random), " \t", random);

    assertThat(meanings(file(text))).isEqualTo(meanings(file(SITE)));
    assertThat(Settings.load(file(text)).values()).containsEntry("fs.defaultFS", "hdfs://head");
  }

  @Property(seed = "4", tries = 200)
  void damageIsReadOrRefusedInOneLineWithoutTheToken(@ForAll long seed) {
    Random random = new Random(seed);
    readOrRefuse(damage(WORKERS, random), WorkersFile::read, "saved, line ");
    readOrRefuse(damage(SITE, random), SavedFilesTest::meanings, "Correct ");
    readOrRefuse(
        damage(credential.format(), random),
        SavedFilesTest::useCertificates,
        "'drover credentials issue'");
  }

  private void readOrRefuse(String text, Function<Path, ?> reader, String advice) {
    try {
      assertThat(reader.apply(file(text))).isNotNull();
    } catch (UserException e) {
      assertThat(e.getMessage()).contains(advice).doesNotContain("\n", credential.token());
    }
  }

  private static List<Object> meanings(Path siteFile) {
    return AllSettings.LIST.stream().<Object>map(Settings.load(siteFile)::get).toList();
  }

  private static Object useCertificates(Path file) {
    Credential read = Credential.read(file);
    return read.identity() == null ? read : read.identity().serverContext();
  }

  private Path file(String text) {
    Path file = folder.resolve("saved");
    PrivateFiles.write(file, text);
    return file;
  }

  /** Changes the byte-order mark, line ends, blank lines and spaces around lines. */
  private static String resave(String text, String spaces, Random random) {
    String lineEnd = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
    StringBuilder saved = new StringBuilder(random.nextBoolean() ? "\uFEFF" : "");
    for (String line : text.lines().toList()) {
      String padding = String.valueOf(spaces.charAt(random.nextInt(spaces.length())));
      saved.append((padding + lineEnd).repeat(random.nextInt(2)));
      saved.append(padding.repeat(random.nextInt(3))).append(line);
      saved.append(padding.repeat(random.nextInt(3))).append(lineEnd);
    }
    return random.nextBoolean() ? saved.toString() : saved.toString().stripTrailing();
  }

  private static String recase(String text, String words, Random random) {
    return Pattern.compile(words)
        .matcher(text)
        .replaceAll(
            word -> random.nextBoolean() ? word.group().toUpperCase(Locale.ROOT) : word.group());
  }

  /** Cuts the text short, or replaces a stretch of it by one character. */
  private static String damage(String text, Random random) {
    int start = random.nextInt(text.length());
    if (random.nextInt(4) == 0) {
      return text.substring(0, start);
    }
    String strays = "<>&\"=:,@#- \n\0\u00E9";
    int end = Math.min(text.length(), start + random.nextInt(12));
    return text.substring(0, start)
        + strays.charAt(random.nextInt(strays.length()))
        + text.substring(end);
  }
}
