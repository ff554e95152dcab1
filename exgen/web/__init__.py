"""The site: practice on a library of problems, or a build's sheets and their submissions."""
