"""Side-by-side measurements of urdutools and its peers, each as a whole process."""
