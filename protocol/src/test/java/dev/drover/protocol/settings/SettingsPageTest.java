package dev.drover.protocol.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the manual and the shipped site file true to the code. */
class SettingsPageTest {
  private static final Path HOME = Path.of(System.getProperty("drover.test.home"));

  @Test
  void thePageHasExactlyOneRowForEachSetting() throws IOException {
    List<String> rows =
        Files.readAllLines(HOME.resolve("docs/settings.md")).stream()
            .filter(line -> line.matches("\\| `[a-z]+\\..*"))
            .toList();

    assertThat(rows)
        .containsExactlyInAnyOrderElementsOf(
            AllSettings.LIST.stream().map(SettingsPageTest::row).toList());
  }

  @Test
  void everySettingInTheCodeIsListed() throws IOException, ReflectiveOperationException {
    List<Object> declared = new ArrayList<>();
    for (Path source : files("protocol/src/main/java/dev/drover/protocol/settings")) {
      String name = source.getFileName().toString().replace(".java", "");
      for (Field field : Class.forName(Setting.class.getPackageName() + "." + name).getFields()) {
        if (field.getType() == Setting.class) {
          declared.add(field.get(null));
        }
      }
    }

    assertThat(declared).containsExactlyInAnyOrderElementsOf(AllSettings.LIST);
    assertThat(AllSettings.LIST).extracting(Setting::key).doesNotHaveDuplicates();
  }

  @Test
  void theExamplesInTheSiteFileAreValid() throws IOException {
    String examples = Files.readString(HOME.resolve("conf/drover-site.xml"));
    Pattern property = Pattern.compile("<name>(drover.*)</name>\\s*<value>(.*)</value>");

    assertThat(Settings.load(HOME.resolve("conf/drover-site.xml")).values()).isEmpty();
    assertThat(property.matcher(examples).results())
        .isNotEmpty()
        .allSatisfy(
            example ->
                assertThat(AllSettings.LIST)
                    .filteredOn(setting -> setting.key().equals(example.group(1)))
                    .singleElement()
                    .satisfies(
                        setting ->
                            assertThat(setting.parser().apply(example.group(2))).isNotNull()));
  }

  private static List<Path> files(String folder) throws IOException {
    try (Stream<Path> files = Files.list(HOME.resolve(folder))) {
      return files.filter(file -> file.toString().endsWith("Settings.java")).toList();
    }
  }

  private static String row(Setting<?> setting) {
    String value = setting.defaultText().isEmpty() ? "" : "`" + setting.defaultText() + "` ";
    return "| `%s` | %s| %s |".formatted(setting.key(), value, setting.description());
  }
}
