"""What Spring Batch runs, and for which job."""

from tests.analysis.asking import project, selected
from tests.frameworks.asking import application, member

BATCH = (
    *("org.springframework.batch." + each for each in ("core.*", "core.job.builder.*", "core.step.builder.*")),
    *("org.springframework.batch." + each for each in ("core.step.tasklet.*", "item.*", "item.support.*")),
    *("org.springframework.batch.core.configuration.annotation.*", "org.springframework.context.annotation.*"),
    "org.springframework.beans.factory.annotation.*",
)
TASKLET = "implements Tasklet { public Object execute(StepContribution one, Object other) { return null; } }"


def scheduled(view):
    entries = (each for each in view.wiring.entry_points() if each.kind == "schedule")
    return sorted((member(each.member), each.function, each.trigger.removeprefix("Batch ")) for each in entries)


def test_lambdas_and_method_references_are_kept_by_the_job(tmp_path):
    view = application(
        tmp_path,
        """enum Jobs { NIGHT }
        class Bins { Object empty(Object one, Object other) {} }
        @Configuration class Night {
            @Bean Job job(Object jobs, Bins bins) {
                Step first = new StepBuilder("first", jobs).tasklet((one, other) -> null, null).build();
                Step second = new StepBuilder("second", jobs).tasklet(bins::empty, null).build();
                return new JobBuilder(Jobs.NIGHT.name(), jobs).start(first).on("*").to(second).end().build();
            }
            @Bean Tasklet loose() { return (one, other) -> null; }
        }""",
        *BATCH,
    )
    assert scheduled(view) == [
        ("Bins.empty", 0, "job NIGHT"),
        ("Night.job", 1, "job NIGHT"),
        ("Night.loose", 3, "tasklet"),
    ]
    assert [view.wiring.is_taken("app.Night#job(Object,Bins)", number) for number in (1, 2, 3)] == [True, True, False]


def test_steps_and_their_parts_are_followed_through_beans(tmp_path):
    view = application(
        tmp_path,
        f"""class Rows implements ItemReader<String> {{ public String read() {{}} }}
        class Mail implements ItemWriter<String> {{ public void write(Chunk<String> all) {{}} }}
        class Sweep {TASKLET} class Dust {TASKLET} class Idle {TASKLET}
        @Configuration class Steps {{
            @Autowired StepBuilderFactory steps;
            @Bean ItemReader<String> rows() {{ return new Rows(); }}
            @Bean ItemWriter<String> all() {{
                var all = new CompositeItemWriter<String>();
                all.setDelegates(java.util.List.of(new Mail()));
                return all;
            }}
            @Bean("load") Step one(ItemReader<String> rows) {{
                var step = steps.get("load").chunk(5).reader(rows);
                step.processor(new ItemProcessor<String, String>() {{ public String process(String row) {{}} }});
                return step.writer(all()).build();
            }}
            @Bean Step alone(Dust dust) {{ return steps.get("alone").tasklet(dust).build(); }}
        }}
        @Configuration class Jobs {{
            @Autowired JobBuilderFactory jobs;
            Job named(String name, Step step) {{ return jobs.get(name).start(step).build(); }}
            @Bean Job daily(@Qualifier("load") Step step) {{ return named("daily", step); }}
            @Bean Job weekly() {{ return named("weekly", new StepBuilder("s").tasklet(new Sweep()).build()); }}
        }}""",
        *BATCH,
    )
    assert [(name, trigger) for name, _, trigger in scheduled(view)] == [
        *(("Dust.execute", "step alone"), ("Idle.execute", "tasklet"), ("Mail.write", "job daily")),
        *(("Rows.read", "job daily"), ("Steps.one", "job daily"), ("Sweep.execute", "job weekly")),
    ]


def test_steps_that_lead_to_each_other_end(tmp_path):
    body = f"""class Sweep {TASKLET} class Loop {{
        Step step(int n) {{ return new StepBuilder("s").flow(step(n + 1)).tasklet(new Sweep()).build(); }}
        Job job() {{ var job = new JobBuilder("j"); job = job.start(step(0)); return job.build(); }} }}"""
    assert scheduled(application(tmp_path, body, *BATCH)) == [("Sweep.execute", 0, "job j")]


def test_a_test_that_hands_a_tasklet_to_the_library_is_still_selected(tmp_path):
    tests = "class SweepTest { @Test void runs() { java.util.List.of(new Sweep()); } } class Far { @Test void no() {} }"
    view = project(tmp_path, f"class Sweep {TASKLET}", tests, main_imports=BATCH)
    assert scheduled(view) and selected(view, "Sweep.execute") == {"SweepTest"}


def test_an_adapter_calls_the_method_that_it_names(tmp_path):
    body = """class Bins { void empty() {} } class Night { @Bean Job nightly(JobRepository jobs, Bins bins) {
        var adapter = new MethodInvokingTaskletAdapter();
        adapter.setTargetObject(bins);
        adapter.setTargetMethod("empty");
        return new JobBuilder(jobs).start(new StepBuilder(jobs).tasklet(adapter).build()).build(); } }"""
    assert scheduled(application(tmp_path, body, *BATCH)) == [("Bins.empty", 0, "job nightly")]
