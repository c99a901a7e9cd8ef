package dev.drover.product.faults;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ShuffleFaultsIT extends OnFaultCluster {
  /** The reducers take both cores, so the maps can run again only if one gives way. */
  @Test
  void damagedMapOutputIsCaughtAndMadeAgainWithoutBlamingTheReducer() throws Exception {
    Damage[] damages = Damage.values();
    String last = "m" + damages.length;
    Scenario run =
        scenario(damages.length + 1, 2)
            .reducersWaitForAllMaps()
            .set("mapreduce.reduce.maxattempts", 1)
            .at(last, Step.HOLD)
            .submit();
    for (int map = 0; map < damages.length; map++) {
      run.awaitSuccessOf("m" + map + "_0");
      damages[map].applyTo(WorkerDisks.mapOutput(CLUSTER, run.attempt("m" + map + "_0")));
    }
    run.release(last);

    run.expectRightOutput();
    assertThat(run.reached()).contains("m0_1", "m1_1", "m2_1", "m3_1").doesNotContain(last + "_1");
  }

  @Test
  @Tag("slow")
  void aMapThatRunsAgainWithOtherOutputRestartsTheReducersThatReadTheFirst() throws Exception {
    Scenario run = unrepeatableMap().at("r0_0", Step.HOLD).submit();
    run.awaitPoint("r0_0");
    loseTheMapsOutput(run);

    run.expectOutputOfAttempt(1);
    assertThat(run.reached()).doesNotContain("t0_0");
  }

  @Test
  @Tag("slow")
  void orFailsTheJobIfOneOfThemHasCommitted() throws Exception {
    Scenario run = unrepeatableMap().submit();
    run.awaitSuccessOf("r0_0");
    loseTheMapsOutput(run);

    assertThat(run.expectFailure().lines().findFirst().orElseThrow())
        .contains("gave different records", "already committed");
  }

  @Test
  void valuesComeInTheOrderOfTheirMapsWhicheverFinishesFirst() throws Exception {
    Scenario run =
        scenario(4, 1)
            .set(ScriptedSort.ONE_KEY, true)
            .set(ScriptedSort.ORDER_MATTERS, true)
            .at("m0", Step.HOLD)
            .submit();
    run.awaitSuccessOf("m3_0");
    run.release("m0");
    run.expectRightOutput();
  }

  private Scenario unrepeatableMap() throws Exception {
    return scenario(1, 2).set(ScriptedSort.SEED_BY_ATTEMPT, true).at("r1_0", Step.HOLD);
  }

  /** The second attempt of reducer 1 then finds it missing. */
  private static void loseTheMapsOutput(Scenario run) throws Exception {
    run.awaitPoint("r1_0");
    Damage.DELETE.applyTo(WorkerDisks.mapOutput(CLUSTER, run.attempt("m0_0")));
    run.job.killTask(run.attempt("r1_0"));
  }
}
