package dev.drover.jobtracker.web.access;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.protocol.message.JobConfiguration;
import dev.drover.protocol.message.Property;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MaskingTest {
  private static final String SENSITIVE_KEYS = "hadoop.security.sensitive-config-keys";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mapreduce.jdbc.password | hunter2                        | ******
          My.API_Key              | hunter2                        | ******
          fs.s3a.secret.key       | hunter2                        | ******
          input                   | ftp://ann:p@ss@host/a          | ftp://ann:******@host/a
          mapreduce.jdbc.url      | jdbc:x://h/d?Password=abc&a=1  | jdbc:x://h/d?Password=******&a=1
          mapreduce.map.env       | A=1,AWS_SECRET_ACCESS_KEY=abc  | A=1,AWS_SECRET_ACCESS_KEY=******
          mapreduce.map.java.opts | -Dx.password="a b" -Xmx1g      | -Dx.password=****** -Xmx1g
          output                  | hdfs://host:8020/user/a@b      | hdfs://host:8020/user/a@b
          mapreduce.job.output.key.class | Text                    | Text
          """)
  void hidesSecretsAndNothingElse(String name, String value, String shown) {
    assertThat(masked(Map.of(name, value))).containsEntry(name, shown);
  }

  @Test
  void followsTheJobsOwnListAsHadoopWritesIt() {
    assertThat(
            masked(
                Map.of(
                    SENSITIVE_KEYS,
                    "\n  pin$,\r\n  ^vault\n",
                    "a.pin",
                    "1",
                    "vault.x",
                    "2",
                    "b",
                    "3")))
        .containsEntry("a.pin", Masking.MASK)
        .containsEntry("vault.x", Masking.MASK)
        .containsEntry("b", "3");
  }

  @Test
  void aMalformedListHidesEverything() {
    assertThat(masked(Map.of(SENSITIVE_KEYS, "(pin", "a", "1"))).containsEntry("a", Masking.MASK);
  }

  @Test
  void hidesTheVariablesOfASecretEvenInACycle() {
    assertThat(masked(Map.of("db.password", "${a}", "a", "x${b}", "b", "hunter2${a}")).values())
        .containsOnly(Masking.MASK);
  }

  private static Map<String, String> masked(Map<String, String> values) {
    JobConfiguration.Builder configuration = JobConfiguration.newBuilder();
    values.forEach(
        (name, value) -> configuration.addPropertiesBuilder().setName(name).setValue(value));
    return Masking.configuration(configuration.build()).getPropertiesList().stream()
        .collect(toMap(Property::getName, Property::getValue));
  }
}
