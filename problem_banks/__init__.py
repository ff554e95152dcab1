"""Ready problems and quizzes, installed as `exgen.problem_banks`."""
