"""Reading images, slides and tables, and assigning their examples to splits and sites."""
