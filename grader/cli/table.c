#include "cli/table.h"

#include <string.h>

enum {
    MOST_JOBS = 512,
    MOST_OF_ANYTHING = 1000000, /* for a count that has no limit of its own */
};

#define FLAG(field) OPTION_FIELD(VALUE_NONE, field)
#define TEXT(field) OPTION_FIELD(VALUE_TEXT, field)
#define COUNT(field, most) OPTION_COUNT(VALUE_COUNT, field, most)

/* ---- Options that several commands share. */

// clang-format off
#define LAB(help) {"lab", "ID", TEXT(lab), help}
#define OUT(value_name, help) {"out", value_name, TEXT(out), help}
#define COURSE_FILE(help) {"course", "FILE", TEXT(files.course_file), help}
#define BACKEND_OPTION(help) {"backend", "NAME", OPTION_FIELD(VALUE_BACKEND, backend), help}
#define WHICH_LAB LAB("the lab, if the file's name or its functions do not tell")
#define NO_SANDBOX \
    {"no-sandbox", NULL, FLAG(no_sandbox), "run with no isolation, on a machine that has none"}
#define BACKEND BACKEND_OPTION("auto (the default), gpu or virtual"), NO_SANDBOX
#define VIRTUAL_BACKEND \
    BACKEND_OPTION("virtual (the default, and what auto means here) or gpu"), NO_SANDBOX
#define SEED \
    {"seed", "N", OPTION_FIELD(VALUE_SEED, seed), \
     "the seed of the random inputs, below 2^53 (default: 1)"}
#define JOBS \
    {"jobs", "N", OPTION_COUNT(VALUE_JOBS, jobs, MOST_JOBS), \
     "how many files to grade at once (default: one for each core)"}
#define REMOTE {"remote", "HOST", TEXT(remote), "build and run on that machine, through ssh"}
#define CASE \
    {"case", "C", TEXT(cases), "PART, PART:N, PART:N-M or PART:timed (default: what fails)"}
#define UNOPTIMISED \
    {"unoptimised", NULL, FLAG(unoptimised), \
     "run unoptimised device code, in which more mistakes show"}, \
    {"unoptimized", NULL, FLAG(unoptimised), NULL}
#define UNCHECKED \
    {"unchecked", NULL, FLAG(unchecked), "run fast, with no search for mistakes and no timing"}
#define GPUS \
    {"gpus", "N", COUNT(gpus, MOST_GPUS), \
     "how many virtual GPUs the program sees, up to 8 (default: 2)"}
#define CONFINE {"confine", NULL, FLAG(confine), "keep the program from your files and the network"}
#define SETTINGS \
    COURSE_FILE("weights, due dates, late penalties and the timing curve"), \
    {"roster", "CSV", TEXT(files.roster), "who is in the class"}, \
    {"times", "CSV", TEXT(files.times), "when each handed in, if the download does not say"}, \
    {"groups", "CSV", TEXT(files.groups), "who works with whom, if the download does not say"}
#define STUDENT \
    {"student", "ID", TEXT(student), "the student's id, e-mail address or name"}, \
    LAB("the lab, if the student has more than one")
#define AUTHOR {"author", "NAME", TEXT(author), "who decided (default: your login name)"}
#define DRY_RUN {"dry-run", NULL, FLAG(dry_run), "say whose score would change, and store nothing"}
// clang-format on

/* ---- Learning. */

static const Option list_options[] = {
    {"json", NULL, FLAG(json), "print it as JSON"},
    {0},
};

static const Option check_options[] = {
    WHICH_LAB, {"json", NULL, FLAG(json), "print the result record, and nothing else"},
    BACKEND,   SEED,
    REMOTE,    {0},
};

static const Option watch_options[] = {
    BACKEND,
    SEED,
    {0},
};

static const Option hint_options[] = {
    {"todo", "N", COUNT(todo, MOST_OF_ANYTHING), "give a hint for that TODO instead"},
    {0},
};

static const Option explain_options[] = {
    {"wrong", NULL, FLAG(wrong), "print only the example that makes the mistake"},
    {"right", NULL, FLAG(right), "print only the corrected example"},
    {0},
};

static const Option rerun_options[] = {
    CASE,
    {"cases", NULL, FLAG(lists_cases), "list the cases, and run none"},
    {"thread", "X,Y", TEXT(thread), "print that thread's path, line by line, with its values"},
    {"block", "X,Y", TEXT(block), "the block that the thread is in (default: 0)"},
    {"launch", "N", COUNT(launch, MOST_OF_ANYTHING),
     "which of the case's launches, counted from 1 (default: 1)"},
    OUT("DIR", "write the case as a program of its own, for a debugger or Nsight"),
    WHICH_LAB,
    UNOPTIMISED,
    VIRTUAL_BACKEND,
    SEED,
    {0},
};

static const Option show_options[] = {
    CASE,      OUT("FILE", "the page (default: NAME.show.html beside the file)"),
    WHICH_LAB, UNOPTIMISED,
    SEED,      {0},
};

static const Option debug_options[] = {
    {"case", "C", TEXT(cases), "PART, PART:N or PART:N-M (default: the case that fails)"},
    WHICH_LAB,
    SEED,
    CONFINE,
    {"dap", NULL, FLAG(dap), "speak the Debug Adapter Protocol, for an editor"},
    GPUS,
    {"report", "FILE", TEXT(report), NULL},
    {0},
};

static const Option solution_options[] = {
    {"anyway", NULL, FLAG(anyway), "even before you have passed, if the course allows that"},
    {0},
};

static const Option restore_options[] = {
    LAB("the lab, if several have a part of that name"),
    {0},
};

static const Option pack_options[] = {
    OUT("FILE", "the zip (default: hand-in/LAB.zip)"),
    BACKEND,
    {0},
};

static const Option run_options[] = {
    CONFINE,
    {"report", "FILE", TEXT(report),
     "write the findings and each kernel's counters there, as JSON"},
    UNCHECKED,
    GPUS,
    UNOPTIMISED,
    VIRTUAL_BACKEND,
    REMOTE,
    {0},
};

static const Option shell_options[] = {
    UNCHECKED,
    GPUS,
    {0},
};

static const Command learning[] = {
    {"init", "[DIR]", "make a workspace, or update one from the course", command_init, OPERANDS_ONE,
     .course = COURSE_TRUSTING,
     .examples = "grader init my-labs\n"
                 "grader init\n"},
    {"status", "", "say what to do next; `grader` alone does too", command_status, OPERANDS_NONE,
     .course = COURSE_AROUND, .examples = "grader status\n"},
    {"list", "", "show your progress in every lab", command_list, OPERANDS_NONE,
     .course = COURSE_AROUND, .options = list_options, .examples = "grader list\n"},
    {"check", "[LAB | FILE]", "grade one file: by default, the current lab's", command_check,
     OPERANDS_ONE, .course = COURSE_OF_FILE, .options = check_options,
     .examples = "grader check\n"
                 "grader check 02\n"
                 "grader check mine.cu --lab 02 --json\n"},
    {"watch", "[LAB]", "check at every save, and show what to fix first", command_watch,
     OPERANDS_ONE, .course = COURSE_OF_FILE, .options = watch_options,
     .examples = "grader watch\n"
                 "grader watch 05\n"},
    {"hint", "[LAB]", "reveal one more hint for what is failing", command_hint, OPERANDS_ONE,
     .course = COURSE_OF_FILE, .options = hint_options,
     .examples = "grader hint\n"
                 "grader hint 02 --todo 3\n"},
    {"explain", "[KIND]", "teach a kind of finding, or list the kinds", command_explain,
     OPERANDS_ONE, .course = COURSE_NONE, .options = explain_options,
     .examples = "grader explain shared-race\n"
                 "grader explain shared-race --wrong > race.cu\n"},
    {"rerun", "[LAB | FILE]", "run one case, and show what it prints", command_rerun, OPERANDS_ONE,
     .course = COURSE_OF_FILE, .options = rerun_options,
     .examples = "grader rerun 02 --case saxpy:3\n"
                 "grader rerun 02 --case saxpy:timed --out profile\n"},
    {"show", "[LAB | FILE]", "draw what a part or a program did, as a web page", command_show,
     OPERANDS_PROGRAM, .course = COURSE_OF_FILE, .options = show_options,
     .examples = "grader show\n"
                 "grader show 05 --case stencil_2d\n"
                 "grader show program.cu -- 1000\n"},
    {"debug", "[LAB | FILE...]", "step through kernels, forwards and backwards", command_debug,
     OPERANDS_FOR_NVCC, .course = COURSE_OF_FILE, .options = debug_options,
     .examples = "grader debug\n"
                 "grader debug 05 --case stencil_1d:2\n"
                 "grader debug program.cu -- 1000\n"},
    {"solution", "[LAB]", "put the course's solutions beside your answer", command_solution,
     OPERANDS_ONE, .course = COURSE_OF_FILE, .options = solution_options,
     .examples = "grader solution\n"
                 "grader solution 03 --anyway\n"},
    {"reset", "LAB", "start a lab again, keeping a backup", command_reset, OPERANDS_ONE,
     .needs_operand = true, .course = COURSE_OF_FILE, .examples = "grader reset 02\n"},
    {"best", "[LAB]", "show each part's best score and time so far", command_best, OPERANDS_ONE,
     .course = COURSE_OF_FILE,
     .examples = "grader best\n"
                 "grader best 02\n"},
    {"restore", "PART", "bring back the file that earned a part's best", command_restore,
     OPERANDS_ONE, .needs_operand = true, .course = COURSE_AROUND, .options = restore_options,
     .examples = "grader restore saxpy\n"},
    {"pack", "[LAB]", "make the file to hand in, and say what it scores", command_pack,
     OPERANDS_ONE, .course = COURSE_OF_FILE, .options = pack_options,
     .examples = "grader pack\n"
                 "grader pack 02\n"},
    {"run", "FILE... [-- ARGS]", "run any CUDA program, and report its mistakes", command_run,
     OPERANDS_FOR_NVCC, .needs_operand = true, .course = COURSE_NONE, .options = run_options,
     .examples = "grader run playground/hello.cu\n"
                 "grader run program.cu --report run.json -- 1000\n"
                 "grader run main.cpp kernels.cu -I include -std=c++20\n"},
    {"shell", "[COMMAND]", "build Make and CMake projects for the virtual GPU", command_shell,
     OPERANDS_COMMAND, .course = COURSE_NONE, .options = shell_options,
     .examples = "grader shell\n"
                 "grader shell make\n"
                 "grader shell cmake -B build\n"},
};

/* ---- Teaching. */

static const Option grade_options[] = {
    OUT("DIR", "where the results go; later downloads are added to them"),
    LAB("only this lab (default: each lab that anyone handed in)"),
    SETTINGS,
    {"again", NULL, FLAG(again), "grade again even what has not changed"},
    DRY_RUN,
    JOBS,
    BACKEND,
    {"seed", "N", OPTION_FIELD(VALUE_SEED, seed),
     "the seed of the inputs (default: a secret one for each lab)"},
    REMOTE,
    {"slurm", NULL, FLAG(slurm), "grade on a cluster, as a job array"},
    {"sbatch", "OPTIONS", OPTION_FIELD(VALUE_WORDS, sbatch_options),
     "for sbatch, as in --sbatch '-p gpu --gres=gpu:1'"},
    {"slurm-setup", "FILE", TEXT(slurm_setup), "a script that each task sources first"},
    {"slurm-tasks", "N", COUNT(slurm_tasks, MOST_OF_ANYTHING),
     "the most tasks to send (default: 100)"},
    {0},
};

static const Option review_options[] = {
    LAB("only this lab"),
    {"json", NULL, FLAG(json), "print the list as JSON"},
    {0},
};

static const Option marks_options[] = {
    OUT("FILE.csv", "the sheet to write (default: DIR/marks/marks.csv)"),
    {"markers", "A,B", TEXT(markers), "divide the rows, and write a sheet for each marker"},
    {"anonymous", NULL, FLAG(anonymous), "write codes in place of the students' names"},
    {"question", "N", TEXT(question), "only this question"},
    {"unmarked", NULL, FLAG(unmarked), "only the rows that have no mark yet"},
    {"overrides", NULL, FLAG(overrides),
     "write rows for parts and final scores, in place of questions"},
    {"part", "NAME", TEXT(part), "with --overrides: only this part, or `total`"},
    LAB("only this lab"),
    {"author", "NAME", TEXT(author),
     "who marked the rows that name no marker (default: your login name)"},
    {"anyway", NULL, FLAG(anyway),
     "replace even marks that were given after the sheet was written"},
    DRY_RUN,
    {0},
};

static const Option match_options[] = {
    {"student", "ID", TEXT(student), "the submission's id, as `grader review` lists it"},
    {"person", "ID", OPTION_FIELD(VALUE_LIST, people),
     "its author in the roster; repeat this for a group"},
    {"nobody", NULL, FLAG(nobody), "in place of --person: it belongs to nobody in the roster"},
    {"remove", NULL, FLAG(remove), "in place of --person: withdraw an earlier match"},
    {"sheet", "FILE", TEXT(sheet), "match many at once, from the columns `student` and `person`"},
    LAB("only this lab"),
    AUTHOR,
    DRY_RUN,
    {0},
};

static const Option override_options[] = {
    STUDENT,
    {"points", "N", TEXT(points), "the part's points; with no --part, the lab's final score"},
    {"part", "NAME", TEXT(part), "the part that the points are for"},
    {"file", "NAME", TEXT(file), "in place of --points: which of several files to grade"},
    {"remove", NULL, FLAG(remove), "in place of --points: withdraw an earlier override"},
    {"reason", "TEXT", TEXT(reason), "why; the student sees it"},
    AUTHOR,
    REMOTE,
    {0},
};

static const Option rescore_options[] = {
    SETTINGS,
    LAB("the lab that the times or groups are for"),
    DRY_RUN,
    {0},
};

static const Option remove_options[] = {
    {"student", "ID", TEXT(student), "the id under which the work was handed in"},
    LAB("only this lab"),
    DRY_RUN,
    {0},
};

static const Option share_options[] = {
    {"with", "GROUP", TEXT(with), "a Unix group; or `none`, to make the folder private again"},
    {0},
};

static const Option replay_options[] = {
    STUDENT,
    BACKEND,
    REMOTE,
    {0},
};

static const Option export_options[] = {
    {"to", "FORM", TEXT(to), "canvas, moodle, feedback or similarity"},
    OUT("PATH", "the CSV, the zip or the folder to make"),
    {"sheet", "CSV", TEXT(sheet), "for canvas and moodle: the sheet that you downloaded"},
    {"column", "TITLE", TEXT(column),
     "for canvas: the assignment, if its title does not name the lab"},
    LAB("only this lab"),
    {0},
};

static const Option gradescope_options[] = {
    LAB("the lab that it grades"),
    OUT("ZIP", "the file to upload to Gradescope"),
    COURSE_FILE("the course file, for its points, curves, seed and late rule"),
    {0},
};

static const Option new_lab_options[] = {
    OUT("DIR", "the course (default: the one you are in, or a new one here)"),
    {"form", "NAME", TEXT(form), "function, kernel, structs, calls, program or any-answer"},
    {0},
};

static const Option verify_options[] = {
    {"strict", NULL, FLAG(strict),
     "fail on any warning, such as a mutant that survives or a missing hint"},
    {"no-mutants", NULL, FLAG(no_mutants),
     "leave out the mutants (the solution with one mistake each), which take most of the time"},
    JOBS,
    BACKEND,
    {0},
};

static const Option release_options[] = {
    OUT("PATH", "a new folder, or a .zip"),
    COURSE_FILE("the course file (default: course.yaml beside labs/, if any)"),
    {"timing", "T", TEXT(timing), "modelled or measured (default: the course's, or modelled)"},
    {"anyway", NULL, FLAG(anyway), "even if a handout or a comment holds part of a solution"},
    JOBS,
    NO_SANDBOX,
    {0},
};

static const Option demo_options[] = {
    OUT("DIR", "where the results go (default: demo-results)"),
    BACKEND,
    {0},
};

static const Option autograde_options[] = {
    BACKEND_OPTION(NULL),
    NO_SANDBOX,
    {0},
};

static const Option work_options[] = {
    JOBS,
    {0},
};

static const Command teaching[] = {
    {"grade", "PATH --out DIR", "grade a class: an LMS download, or a folder", command_grade,
     OPERANDS_ONE, .needs_operand = true, .course = COURSE_OF_OUT, .options = grade_options,
     .examples = "grader grade submissions.zip --out results\n"
                 "grader grade submissions.zip --out results --roster class.csv\n"},
    {"review", "DIR", "list what in a class's results needs a person", command_review, OPERANDS_ONE,
     .needs_operand = true, .course = COURSE_OF_FILE, .options = review_options,
     .examples = "grader review results\n"},
    {"marks", "DIR [SHEET...]", "write a sheet to mark answers in, or read sheets back",
     command_marks, OPERANDS_ONE_THEN_MANY, .needs_operand = true, .course = COURSE_OF_FILE,
     .options = marks_options,
     .examples = "grader marks results --markers ann,bob --anonymous\n"
                 "grader marks results results/marks/marks-ann.csv\n"},
    {"match", "DIR --student ID", "say whose a submission is, if its name does not", command_match,
     OPERANDS_ONE, .needs_operand = true, .course = COURSE_OF_FILE, .options = match_options,
     .examples = "grader match results --student ann-final --person 1001\n"},
    {"override", "DIR --student ID", "record a person's decision on one result", command_override,
     OPERANDS_ONE, .needs_operand = true, .course = COURSE_OF_FILE, .options = override_options,
     .examples = "grader override results --student 1002 --points 90 --reason 'on appeal'\n"},
    {"rescore", "DIR", "apply a changed course file or roster, running nothing", command_rescore,
     OPERANDS_ONE, .needs_operand = true, .course = COURSE_OF_FILE, .options = rescore_options,
     .examples = "grader rescore results --course course.yaml\n"},
    {"remove", "DIR --student ID", "take a student's hand-ins out of the results", command_remove,
     OPERANDS_ONE, .needs_operand = true, .course = COURSE_OF_FILE, .options = remove_options,
     .examples = "grader remove results --student test-upload\n"},
    {"share", "DIR --with GROUP", "let a group of users work in a results folder", command_share,
     OPERANDS_ONE, .needs_operand = true, .course = COURSE_NONE, .options = share_options,
     .examples = "grader share results --with gpu-staff\n"},
    {"replay", "DIR --student ID", "grade a stored file again, for an appeal", command_replay,
     OPERANDS_ONE, .needs_operand = true, .course = COURSE_OF_FILE, .options = replay_options,
     .examples = "grader replay results --student 1002 --lab 02\n"},
    {"export", "DIR --to FORM", "make a gradebook import, feedback, or input for JPlag",
     command_export, OPERANDS_ONE, .needs_operand = true, .course = COURSE_OF_FILE,
     .options = export_options,
     .examples = "grader export results --to feedback --out feedback.zip\n"},
    {"gradescope", "--lab ID --out ZIP", "make a Gradescope autograder", command_gradescope,
     OPERANDS_NONE, .course = COURSE_AROUND, .options = gradescope_options,
     .examples = "grader gradescope --lab 02 --out autograder.zip\n"},
    {"new-lab", "ID", "start a lab of your own", command_new_lab, OPERANDS_ONE,
     .needs_operand = true, .course = COURSE_NONE, .options = new_lab_options,
     .examples = "grader new-lab 20-edges\n"
                 "grader new-lab 20-edges --out my-course --form kernel\n"},
    {"verify", "[ID]", "prove that labs score as they should", command_verify, OPERANDS_ONE,
     .course = COURSE_TRUSTING, .options = verify_options,
     .examples = "grader verify\n"
                 "grader verify 02 --strict\n"
                 "grader verify --backend gpu --no-mutants\n"},
    {"release", "[LAB...] --out PATH", "make the students' copy of a course", command_release,
     OPERANDS_MANY, .course = COURSE_TRUSTING, .options = release_options,
     .examples = "grader release --out students\n"
                 "grader release 01 02 --course autumn.yaml --out week-2.zip\n"},
    {"demo", "", "grade a small sample class", command_demo, OPERANDS_NONE, .course = COURSE_STOCK,
     .options = demo_options, .examples = "grader demo\n"},
    {"autograde", "DIR", "(what a Gradescope autograder runs)", command_autograde, OPERANDS_ONE,
     .needs_operand = true, .course = COURSE_STOCK, .options = autograde_options,
     .examples = "grader autograde /autograder\n"},
    {"remote", "", "(what --remote runs on the other machine)", command_remote, OPERANDS_NONE,
     .course = COURSE_NONE, .examples = "ssh gpu.example.edu grader remote\n"},
    {"work", "PLAN", "(what a Slurm task runs)", command_work, OPERANDS_ONE, .needs_operand = true,
     .course = COURSE_AROUND, .options = work_options, .examples = "grader work plan.json\n"},
};

/* ---- Setting up. */

static const Command setting_up[] = {
    {"doctor", "", "say what this machine has, and what it lacks", command_doctor, OPERANDS_NONE,
     .course = COURSE_AROUND, .examples = "grader doctor\n"},
    {"manual", "", "print the manual page", command_manual, OPERANDS_NONE, .course = COURSE_NONE,
     .examples = "grader manual | man -l -\n"},
    {"completion", "", "print a completion script for bash", command_completion, OPERANDS_NONE,
     .course = COURSE_NONE, .examples = "source <(grader completion)\n"},
};

const CommandGroup command_groups[COMMAND_GROUP_COUNT] = {
    {"Learning", learning, COUNT_OF(learning)},
    {"Teaching", teaching, COUNT_OF(teaching)},
    {"Setting up", setting_up, COUNT_OF(setting_up)},
};

const Command *command_named(const char *name) {
    for (size_t i = 0; i < COMMAND_GROUP_COUNT; i++)
        for (size_t j = 0; j < command_groups[i].count; j++)
            if (strcmp(name, command_groups[i].commands[j].name) == 0)
                return &command_groups[i].commands[j];
    return NULL;
}

Strings command_names(void) {
    Strings names = {0};
    for (size_t i = 0; i < COMMAND_GROUP_COUNT; i++)
        for (size_t j = 0; j < command_groups[i].count; j++)
            STRINGS_ADD(&names, command_groups[i].commands[j].name);
    return names;
}
